"""Two small PyTorch models, saved with their answers. README.md credits the digits."""

import torch
from safetensors.torch import save_file
from sklearn.datasets import load_digits
from torch import nn

HELD_OUT = 100
EPOCHS = 40
BATCH = 64


def digit_classifier():
    """Takes [N, 1, 8, 8], with ink as 1 and paper as 0."""
    return nn.Sequential(
        nn.Conv2d(1, 16, 3, padding=1),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3, padding=1),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(32 * 4 * 4, 10),
    )


def distort(images):
    """Small random shifts, turns and changes of ink, so that the model also reads drawn digits."""
    count = len(images)
    maps = torch.eye(2, 3) + 0.08 * torch.randn(count, 2, 3)
    grid = nn.functional.affine_grid(maps, images.shape, align_corners=False)
    moved = nn.functional.grid_sample(images, grid, align_corners=False)
    return (moved * (0.7 + 0.8 * torch.rand(count, 1, 1, 1))).clamp(0, 1)


def train(model, images, labels):
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(images)).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(distort(images[batch])), labels[batch]).backward()
            optimizer.step()
        schedule.step()


def digits():
    data = load_digits()
    ink = torch.tensor(data.images, dtype=torch.uint8).unsqueeze(1)  # From 0 to 16.
    labels = torch.tensor(data.target)
    model = digit_classifier()
    train(model, ink[:-HELD_OUT] / 16, labels[:-HELD_OUT])
    ink, labels = ink[-HELD_OUT:], labels[-HELD_OUT:]
    logits = model.eval()(ink / 16)
    print(f"digits: {(logits.argmax(1) == labels).sum()} of {HELD_OUT} held-out images are right")
    return model, {"ink": ink, "labels": labels, "logits": logits}


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.position = nn.Parameter(torch.randn(12, 16))
        self.tokens = nn.Embedding(40, 16, padding_idx=0)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(16, 4, 32, activation="gelu", batch_first=True)
            for _ in range(2)
        )
        self.norm = nn.LayerNorm(16)

    def forward(self, ids):
        x = self.tokens(ids) + self.position
        for layer in self.layers:
            x = layer(x, src_key_padding_mask=ids == 0)
        return self.norm(x)


def encoder():
    model = Encoder().eval()
    # Biases and norms start as constants, which would hide a mix-up between them.
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    ids = torch.randint(1, 40, (3, 12))
    ids[1, 9:] = ids[2, 4:] = 0
    return model, {"ids": ids, "states": model(ids)}


def write(folder):
    torch.set_num_threads(1)
    credit = (
        "Trained on Optical Recognition of Handwritten Digits by E. Alpaydin and C. Kaynak, "
        "UCI Machine Learning Repository, as bundled with scikit-learn"
    )
    answers = {}
    for build, metadata in (digits, {"credit": credit}), (encoder, None):
        torch.manual_seed(0)
        model, recorded = build()
        save_file(model.state_dict(), folder / f"{build.__name__}.safetensors", metadata)
        answers |= {name: tensor.detach().contiguous() for name, tensor in recorded.items()}
    save_file(answers, folder / "answers.safetensors")
