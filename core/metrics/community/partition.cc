#include "core/metrics/community/partition.h"

#include <algorithm>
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

std::vector<uint32_t> Partition::Regroup(std::span<const uint32_t> nodes,
                                         std::span<const uint32_t> group_of, uint32_t groups,
                                         std::span<const Volume> volumes) {
  // Each group votes by the method of Boyer and Moore, while the old communities are emptied.
  struct Vote {
    Label label = 0;
    int32_t lead = 0;
    uint32_t size = 0;
    Volume volume;
  };
  std::vector<Vote> votes(groups);
  std::vector<Label> emptied;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Label label = labels_[nodes[i]];
    Vote& vote = votes[group_of[i]];
    if (vote.lead == 0) vote.label = label;
    vote.lead += vote.label == label ? 1 : -1;
    ++vote.size;
    vote.volume += volumes[i];
    if (--sizes_[label] == 0) emptied.push_back(label);
  }
  for (const Label label : emptied) Shift(label, totals_[label], {});

  // Of several groups that claim a label, the one with the widest lead gets it.
  std::vector<Vote*> claims;
  for (Vote& vote : votes) {
    if (vote.size > 0) claims.push_back(&vote);
  }
  std::ranges::stable_sort(claims, std::greater(), &Vote::lead);
  const auto grant = [&](const Vote* vote) {
    if (sizes_[vote->label] > 0) return false;
    sizes_[vote->label] = vote->size;
    Shift(vote->label, {}, vote->volume);
    return true;
  };
  std::vector<Vote*> refused;
  for (Vote* vote : claims) {
    if (!grant(vote)) refused.push_back(vote);
  }
  for (const Label label : emptied) {
    if (sizes_[label] == 0) unused_.push_back(label);
  }
  for (Vote* vote : refused) {
    vote->label = unused_.back();
    unused_.pop_back();
    grant(vote);
  }

  std::vector<uint32_t> moved;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Label label = votes[group_of[i]].label;
    if (std::exchange(labels_[nodes[i]], label) != label) moved.push_back(nodes[i]);
  }
  return moved;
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

void Partition::Keep(State& state, std::span<const Volume> volumes) {
  state.Keep("labels", labels_);
  if (state.restoring()) *this = Partition(std::move(labels_), volumes);
  state.Keep("unused_labels", unused_);
}

}  // namespace linkloop
