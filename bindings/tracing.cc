// JavaScript labels each tensor that it passes: with its node's index plus 1, or with a negative
// number of its own for one that no traced op has made.
#include "bindings/tracing.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "bindings/api.h"
#include "bindings/dtype_rules.h"
#include "ops/tracer.h"

namespace tensorlane::bindings {
namespace {

// The ops that work on symbolic dims, beside those of the op table. Each is between spaces.
constexpr std::string_view kTakeSymbols =
    " addN mulN maximumN minimumN meanN maskedFill isclose copy fill"
    " to contiguous clone isContiguous sharesMemory resultType zerosLike onesLike emptyLike "
    "fullLike randLike randnLike"
    " reshape view flatten unflatten permute transpose T mT movedim squeeze unsqueeze expand "
    "broadcastTo narrow select get"
    " cat stack split chunk unbind flip tril triu"
    " sum prod mean var std amax amin max min argmax argmin all any countNonzero logsumexp "
    "linalg.norm"
    " cumsum cumprod softmax logSoftmax sort argsort msort topk matmul dot outer ";

constexpr std::string_view kCastInputs =
    " matmul dot outer einsum cat stack sum prod mean cumsum cumprod softmax logSoftmax ";

// This is no part of an op's name in JavaScript, and so none of its node's.
constexpr std::string_view kFunctional = "nn.functional.";

struct Trace {
  Tracer tracer;
  std::vector<size_t> constants;  // Labels of their nodes, or 0, by the negative labels.
};

std::vector<std::unique_ptr<Trace>> traces;

void require_takes_symbols(std::string_view name, const Tensor& symbolic) {
  if (name.ends_with('_')) name.remove_suffix(1);
  const bool is_row = std::ranges::find(kOps, name, &OpInfo::name) != std::end(kOps);
  if (is_row || name.starts_with("nn.") || is_listed(kTakeSymbols, name)) return;
  range_error({"this op cannot take a symbolic or unknown dim, got the shape ", symbolic.shape()});
}

size_t node_of(Trace& trace, const Tensor& tensor, double label) {
  if (label > 0) return static_cast<size_t>(label) - 1;
  const auto index = static_cast<size_t>(-label);
  if (trace.constants.size() <= index) trace.constants.resize(index + 1);
  if (trace.constants[index] == 0)
    trace.constants[index] = trace.tracer.add_source("constant", tensor) + 1;
  return trace.constants[index] - 1;
}

/// Lets ops report to a tracer for as long as it lives.
struct Reporting {
  explicit Reporting(Tracer& tracer) { Tracer::set_current(&tracer); }
  ~Reporting() { Tracer::set_current(nullptr); }
};

void end_trace(const Arguments& /*arguments*/, Reply& reply) {
  const std::unique_ptr<Trace> trace = std::move(traces.back());
  traces.pop_back();
  const std::vector<Node>& nodes = trace->tracer.graph().nodes();
  reply.write(Tag::kList, static_cast<double>(nodes.size()));
  for (const Node& node : nodes) {
    reply.write(Tag::kRecord, node.value.empty() ? 4 : 5);
    write_fields(reply, "op", node.op, "dtype", node.type.dtype, "shape", node.shape);
    if (!node.value.empty()) write_fields(reply, "value", node.value);
    reply.write_text("inputs");
    reply.write(Tag::kList, static_cast<double>(node.inputs.size()));
    for (const size_t input : node.inputs) reply.write(Tag::kNumber, static_cast<double>(input));
  }
}

void add_input(const Arguments& arguments, Reply& reply) {
  const Dims shape = Parameter<Dims>::convert(arguments.positional[1]);
  const ValueType type = {*arguments.positional[0].as<DType>(),
                          Parameter<bool>::convert(arguments.positional[2])};
  Tensor input = Tensor::allocate(shape, type, Device::meta());
  reply.write(Tag::kList, 2);
  reply.write(Tag::kNumber,
              static_cast<double>(traces.back()->tracer.add_source("input", input) + 1));
  reply.write_tensor(std::move(input));
}

const Family kFamily([](Api& api) {
  api.define("#beginTrace", {}, [] {
    traces.push_back(std::make_unique<Trace>());
    return true;
  });
  api.define_raw("#endTrace", end_trace);
  api.define_raw("#addInput", add_input);
  api.define("#shape", {"input"}, [](const Tensor& input) { return input.shape(); });
});

}  // namespace

bool is_tracing() { return !traces.empty(); }

void call_with_symbols(size_t function, Request& request, const Arguments& arguments,
                       Reply& reply) {
  std::string_view name = api().name_of(function);
  const bool is_internal = name.starts_with('#');
  if (is_internal) name.remove_prefix(1);
  // Reading a value or a shape is no op of the graph.
  if (name == "shape" || name == "readable") return api().call(function, arguments, reply);

  bool is_traced = false;
  for (size_t i = 0; i < request.tensors().size(); ++i) {
    const Tensor& tensor = *request.tensors()[i];
    if (tensor.is_symbolic()) require_takes_symbols(name, tensor);
    is_traced |= tensor.is_meta() || request.label(i) > 0;
  }
  if (!is_traced || !is_tracing()) return api().call(function, arguments, reply);

  // The weights of a model are on the cpu, and take part as meta tensors. A mask has to keep its
  // values, on which a shape depends.
  Trace& trace = *traces.back();
  const std::string_view op =
      name.starts_with(kFunctional) ? name.substr(kFunctional.size()) : name;
  trace.tracer.begin_op(op, is_listed(kCastInputs, name));
  std::vector<Tensor> twins(request.tensors().size());
  for (size_t i = 0; i < twins.size(); ++i) {
    const Tensor& tensor = *request.tensors()[i];
    const bool is_mask = is_internal && name != "to" && i != 0 && tensor.dtype() == DType::kBool &&
                         request.label(i) < 0;
    if (!tensor.is_meta() && !is_mask) {
      twins[i] = Tensor(Storage(0), tensor.layout(), tensor.type(), Device::meta());
      request.replace_tensor(i, twins[i]);
    }
    trace.tracer.bind(*request.tensors()[i], node_of(trace, tensor, request.label(i)));
  }
  const Reporting reporting(trace.tracer);
  api().call(function, arguments, reply);
}

}  // namespace tensorlane::bindings
