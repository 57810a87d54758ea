#ifndef LINKLOOP_SIM_INPUT_FEATURE_COLUMN_H_
#define LINKLOOP_SIM_INPUT_FEATURE_COLUMN_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "proto/trace.pb.h"

namespace linkloop {

// One column of a table, on its way to becoming features, with each distinct cell kept once.
class FeatureColumn {
 public:
  explicit FeatureColumn(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  bool empty(size_t row) const { return cells_[row] == kEmpty; }
  size_t width() const { return width_; }
  void MakeCategorical() { categorical_ = true; }

  void Add(absl::string_view cell);

  absl::Status Encode(proto::InputSummary::Features& summary);

  // Without a row, as for an empty cell.
  void Write(std::optional<size_t> row, std::span<float> features) const {
    const uint32_t cell = row ? cells_[*row] : kEmpty;
    if (places_[cell] >= 0) features[places_[cell]] = values_[cell];
  }

  // Whether they separate the table, as where a comma is the decimal mark.
  bool semicolons = false;

 private:
  static constexpr uint32_t kEmpty = 0;

  struct Reading {
    std::vector<std::pair<double, uint32_t>> numbers;  // With their distinct cell.
    size_t rows = 0;                                   // That have one.
    std::string word;                                  // A cell that is none.
  };

  Reading ReadNumbers(const std::vector<std::pair<std::string, uint32_t>>& levels, char point,
                      char thousands) const;
  void EncodeLevels(std::vector<std::pair<std::string, uint32_t>> levels,
                    proto::InputSummary::Features& summary);

  void EncodeNumbers(std::vector<std::pair<double, uint32_t>> numbers,
                     proto::InputSummary::Features& summary);

  std::string name_;
  bool categorical_ = false;
  absl::flat_hash_map<std::string, uint32_t> numbers_ = {{"", kEmpty}};  // Of the distinct cells.
  std::vector<uint32_t> cells_;                                          // By row.
  size_t width_ = 0;

  // By distinct cell.
  std::vector<uint32_t> counts_ = {0};
  std::vector<int32_t> places_;  // The feature that it sets, or -1.
  std::vector<float> values_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_FEATURE_COLUMN_H_
