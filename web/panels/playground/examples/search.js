import * as tl from "tensorlane";

const F = tl.nn.functional;
const [COUNT, WIDTH, TOPICS] = [20_000, 384, 500];

// Made-up embeddings, scattered around topics, at two bytes a number.
// Real ones would come from tl.loadSafetensors(url).
tl.manualSeed(0);
const topics = tl.randn([TOPICS, WIDTH]);
const topicOf = tl.randint(0, TOPICS, [COUNT]);
const noise = tl.randn([COUNT, WIDTH]);
const embeddings = topics.get(topicOf).add(noise).to(tl.bfloat16);
console.log(`${COUNT} embeddings in ${embeddings.nbytes / 1e6} MB`);

// Once: the length of each row.
const lengths = tl.linalg.norm(embeddings, { dim: 1, dtype: tl.float32 });

// A float32 query gives float32 scores. In bfloat16, which has under
// three digits, close scores would tie.
function search(query) {
  const direction = F.normalize(query, { dim: 0 });
  return embeddings.matmul(direction).div(lengths).topk(10);
}

const query = topics.get(42).add(tl.randn([WIDTH]));
const began = performance.now();
const { values, indices } = search(query);
console.log(`Searched in ${(performance.now() - began).toFixed(1)} ms`);

const hits = tl.stack([indices, topicOf.get(indices), values], 1);
console.log("Nearest to topic 42: row, topic, cosine", hits);
