#include "core/metrics/community/partition.h"

#include <utility>

namespace linkloop {

Partition::Partition(std::vector<Label> labels, std::span<const Volume> volumes)
    : labels_(std::move(labels)), totals_(labels_.size()), sizes_(labels_.size()) {
  for (size_t node = 0; node < labels_.size(); ++node) {
    totals_[labels_[node]] += volumes[node];
    ++sizes_[labels_[node]];
  }
  for (auto label = static_cast<Label>(labels_.size()); label-- > 0;) {
    if (sizes_[label] == 0) unused_.push_back(label);
    expected_ += int64_t{totals_[label].out} * totals_[label].in;
  }
}

void Partition::AddNode() {
  labels_.push_back(static_cast<Label>(labels_.size()));
  totals_.emplace_back();
  sizes_.push_back(1);
}

void Partition::Resize(uint32_t node, Volume before, Volume after) {
  Shift(labels_[node], before, after);
}

void Partition::Move(uint32_t node, Volume volume, Label to) {
  const Label from = std::exchange(labels_[node], to);
  if (sizes_[to]++ == 0) unused_.pop_back();
  if (--sizes_[from] == 0) unused_.push_back(from);
  Shift(from, volume, {});
  Shift(to, {}, volume);
}

void Partition::Shift(Label label, Volume less, Volume more) {
  Volume& total = totals_[label];
  expected_ -= int64_t{total.out} * total.in;
  total -= less;
  total += more;
  expected_ += int64_t{total.out} * total.in;
}

}  // namespace linkloop
