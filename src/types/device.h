#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tensorlane {

/// A device as PyTorch names it. Tensors live on `cpu` or `meta`; the others can only be parsed.
class Device {
 public:
  static constexpr Device cpu() { return {kCpu, kNoIndex}; }
  static constexpr Device meta() { return {kMeta, kNoIndex}; }

  /// Parses `type` or `type:index`.
  static Device parse(std::string_view text);

  Device with_index(int64_t index) const;

  std::string_view type() const;
  std::optional<int> index() const;
  bool is_cpu() const { return type_ == kCpu; }
  bool is_meta() const { return type_ == kMeta; }

  /// The device that a tensor sent here reports. Throws unless tensors can live here.
  Device require_usable() const;

  bool operator==(const Device&) const = default;

 private:
  static constexpr uint8_t kCpu = 0;
  static constexpr uint8_t kMeta = 1;
  static constexpr int8_t kNoIndex = -1;

  constexpr Device(uint8_t type, int8_t index) : type_(type), index_(index) {}

  uint8_t type_;
  int8_t index_;
};

void append_text(std::string& text, Device device);

}  // namespace tensorlane
