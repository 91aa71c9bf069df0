import * as tl from "tensorlane";

const { nn } = tl;

// The same layers as in PyTorch, so the keys of its state dict match.
// There: safetensors.torch.save_file(model.state_dict(), path)
const model = new nn.Sequential(
  new nn.Conv2d(1, 16, 3, { padding: 1 }),
  new nn.BatchNorm2d(16),
  new nn.ReLU(),
  new nn.Conv2d(16, 32, 3, { padding: 1 }),
  new nn.BatchNorm2d(32),
  new nn.ReLU(),
  new nn.MaxPool2d(2),
  new nn.Flatten(),
  new nn.Linear(32 * 4 * 4, 10),
);

// `samples` holds the addresses of two files that come with this page.
model.loadStateDict(await tl.loadSafetensors(samples.digitModel));

// Digits that it was not trained on, with PyTorch's outputs. They are
// from Optical Recognition of Handwritten Digits, by E. Alpaydin and
// C. Kaynak, UCI Machine Learning Repository.
const { ink, labels, logits } = await tl.loadSafetensors(samples.answers);
console.log("The images", ink);

const outputs = model.forward(ink.div(16));
const guesses = outputs.argmax(1);
console.log("Read as", guesses.get(":16").reshape(2, 8));

const right = guesses.eq(labels).sum().item();
const gap = outputs.sub(logits).abs().amax().item();
console.log(`${right} of ${labels.numel} are right`);
console.log(`Largest difference from PyTorch: ${gap.toExponential(1)}`);
