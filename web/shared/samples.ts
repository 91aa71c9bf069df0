// The files that tests/oracle/models.py saves from PyTorch.
import answers from "../../tests/oracle/fixtures/answers.safetensors?url";
import digits from "../../tests/oracle/fixtures/digits.safetensors?url";

/** Absolute, so that they also hold in a worker. */
export const samples = {
  digitModel: new URL(digits, location.href).href,
  answers: new URL(answers, location.href).href,
};
