"""Writes fixtures/NAME.gz from families/NAME.py, for the families named or for all of them."""

import importlib
import os
import sys
import warnings
from pathlib import Path

import numpy as np
from support.cases import pack

HERE = Path(__file__).parent


def main(names):
    known = sorted(path.stem for path in (HERE / "families").glob("*.py")) + ["models"]
    for name in names:
        if name not in known:
            sys.exit(f"Unknown family {name!r}. Choose from: {', '.join(known)}.")

    os.environ.update(JAX_ENABLE_X64="1", JAX_PLATFORMS="cpu")
    # Overflow and NaN are what the edge values are for.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore", np.exceptions.ComplexWarning)

    for name in names or known:
        if name == "models":
            importlib.import_module("models").write(HERE / "fixtures")
            continue
        cases = list(importlib.import_module(f"families.{name}").cases())
        content = pack(cases)
        (HERE / "fixtures" / f"{name}.gz").write_bytes(content)
        print(f"{name}: {len(cases)} cases, {len(content) / 1000:.1f} KB")


if __name__ == "__main__":
    main(sys.argv[1:])
