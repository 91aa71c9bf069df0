// What bindings/js/files needs. Raw bytes cross the boundary as new uint8 vectors.
#include <cstring>

#include "base/error.h"
#include "bindings/api.h"
#include "io/dtype_names.h"
#include "io/npy.h"
#include "kernels/crc32.h"

namespace tensorlane::bindings {

template <>
struct Result<io::StoredArray> {
  static constexpr const char* kTypeScript = "unknown";
  static void write(Reply& reply, const io::StoredArray& array) {
    reply.write(Tag::kRecord, 7);
    // Apart from the other fields, which are taken by value.
    reply.write_text("shape");
    Result<Dims>::write(reply, array.shape);
    write_fields(reply, "dtype", array.dtype, "fortranOrder", array.fortran_order, "bigEndian",
                 array.big_endian, "nbytes", static_cast<double>(io::stored_bytes(array)),
                 "textWidth", static_cast<double>(array.text_width), "characterSize",
                 static_cast<double>(array.character_size));
  }
};

namespace {

std::string_view text_of(const Tensor& bytes) {
  return {bytes.data_as<char>(), static_cast<size_t>(bytes.nbytes())};
}

Tensor npy_header_bytes(const Tensor& input, int64_t text_width) {
  input.data();  // Refuses meta.
  const std::string header = io::npy_header(input, text_width);
  Tensor bytes = Tensor::allocate({static_cast<int64_t>(header.size())}, {DType::kUint8});
  std::memcpy(bytes.mutable_data(), header.data(), header.size());
  return bytes;
}

io::StoredArray safetensors_entry(std::string_view dtype, const Dims& shape, int64_t nbytes) {
  const io::StoredArray array = {io::dtype_from_safetensors(dtype), shape};
  if (io::stored_bytes(array) == nbytes) return array;
  range_error({"the header is damaged: ", array.dtype, " of the shape ", shape, " takes ",
               io::stored_bytes(array), " bytes, but its offsets span ", nbytes});
}

const Family kFamily([](Api& api) {
  api.define("#npyHeaderSize", {"start"}, [](const Tensor& start) {
    return static_cast<double>(io::npy_header_size(text_of(start)));
  });
  api.define("#parseNpyHeader", {"header"},
             [](const Tensor& header) { return io::parse_npy_header(text_of(header)); });
  api.define("#npyHeader", {"input", {"textWidth", 1}}, npy_header_bytes);
  api.define("#savesInFortranOrder", {"input"}, io::saves_in_fortran_order);

  api.define("#safetensorsEntry", {"dtype", "shape", "nbytes"}, safetensors_entry);
  api.define("#safetensorsName", {"input"}, [](const Tensor& input) {
    input.data();  // Refuses meta.
    return io::safetensors_name(input.dtype());
  });

  api.define("#requireLoadable", {"dtype", "shape"}, [](DType dtype, const Dims& shape) {
    io::require_loadable({dtype, shape});
    return true;
  });
  api.define("#allocateStored", {"dtype", "shape", "fortranOrder"},
             [](DType dtype, const Dims& shape, bool fortran_order) {
               return io::allocate_stored({dtype, shape, fortran_order});
             });
  api.define("#decodeStored", {"input", "bigEndian"}, [](const Tensor& input, bool big_endian) {
    io::decode_stored(input, big_endian);
    return true;
  });
  // Continues a checksum over part of the memory of a dense tensor.
  api.define(
      "#crc32", {"input", "start", "bytes", "before"},
      [](const Tensor& input, int64_t start, int64_t bytes, int64_t before) {
        return static_cast<double>(kernels::crc32(input.data() + start, static_cast<size_t>(bytes),
                                                  static_cast<uint32_t>(before)));
      });
});

}  // namespace
}  // namespace tensorlane::bindings
