#include "core/metrics/community/partition.h"

#include <utility>

namespace linkloop {

Partition::Partition(std::vector<Label> labels, std::span<const Volume> volumes)
    : labels_(std::move(labels)), communities_(labels_.size()) {
  for (size_t node = 0; node < labels_.size(); ++node) {
    communities_[labels_[node]].volume += volumes[node];
    ++communities_[labels_[node]].size;
  }
  unused_.reserve(labels_.size());
  for (auto label = static_cast<Label>(labels_.size()); label-- > 0;) {
    const auto [volume, size] = communities_[label];
    if (size == 0) unused_.push_back(label);
    expected_ += int64_t{volume.out} * volume.in;
  }
}

void Partition::AddNode() {
  labels_.push_back(static_cast<Label>(labels_.size()));
  communities_.push_back({.volume = {}, .size = 1});
}

void Partition::Keep(State& state, std::span<const Volume> volumes) {
  state.Keep("labels", labels_);
  if (state.restoring()) *this = Partition(std::move(labels_), volumes);
  state.Keep("unused_labels", unused_);
}

}  // namespace linkloop
