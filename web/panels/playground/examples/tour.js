import * as tl from "tensorlane";

// PyTorch's names and NumPy's indexing. Nothing to await or free.
const x = tl.arange(12).reshape(3, 4);
console.log("Reversed and halved", x.get(":", "::-1").div(2));

// A column and a row broadcast to a grid.
const row = tl.linspace(-9, 9, 360);
const column = tl.linspace(-4, 4, 160).unsqueeze(1);
const ripple = (centre) => row.sub(centre).hypot(column).mul(4).sin();
const waves = ripple(-3).add(ripple(3));
console.log("Two ripples", waves);

// uint8 of shape [height, width, 3] is an image.
const phases = tl.tensor([0, 0.9, 1.8]);
const colours = waves.unsqueeze(2).add(phases).cos();
console.log("In colour", colours.add(1).mul(127.5).to(tl.uint8));
