// What a checkpoint holds of an object: whatever depends on how its graph came about.
//
// The object lists those members once, in a function Keep(State&), which both saves and restores.

#ifndef LINKLOOP_CORE_STATE_H_
#define LINKLOOP_CORE_STATE_H_

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace linkloop {

class State {
 public:
  virtual ~State() = default;

  virtual bool restoring() const = 0;

  // While saving: says that the object cannot be saved as it is now, so there is no checkpoint.
  virtual void Refuse() = 0;

  // For numbers of 4 or 8 bytes, and structs of such integers.
  template <typename Item>
  void Keep(absl::string_view name, std::vector<Item>& items) {
    KeepArray<Item>(name, items, [&](size_t count) {
      items.resize(count);
      return std::span(items);
    });
  }

  template <typename Item>
  void Keep(absl::string_view name, Item& item) {
    KeepArray<Item>(name, {&item, 1}, [&](size_t) { return std::span(&item, 1); });
  }

  // For one of Eigen's.
  template <typename Matrix>
  void KeepMatrix(absl::string_view name, Matrix& matrix) {
    auto rows = matrix.rows();
    auto columns = matrix.cols();
    Keep("rows", rows);
    Keep("columns", columns);
    matrix.resize(rows, columns);
    const std::span entries(matrix.data(), matrix.size());
    KeepArray<typename Matrix::Scalar>(name, entries, [&](size_t) { return entries; });
  }

 protected:
  using Bytes = std::span<std::byte>;

  // Saves `bytes`, or restores into what `room` gives for the stored size. They are whole words of
  // 4 bytes, which are mostly small unless they are `real`.
  virtual void KeepBytes(absl::string_view name, bool real, Bytes bytes,
                         absl::FunctionRef<Bytes(size_t)> room) = 0;

 private:
  template <typename Item, typename Room>
  void KeepArray(absl::string_view name, std::span<Item> items, Room room) {
    constexpr bool kReal = std::is_floating_point_v<Item>;
    static_assert(sizeof(Item) % 4 == 0 &&
                  (kReal || std::has_unique_object_representations_v<Item>));
    KeepBytes(name, kReal, std::as_writable_bytes(items),
              [&](size_t size) { return std::as_writable_bytes(room(size / sizeof(Item))); });
  }
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_STATE_H_
