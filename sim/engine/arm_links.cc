#include "sim/engine/arm_links.h"

#include <utility>

namespace linkloop {

std::optional<proto::Origin> ArmLinks::OriginOf(Link link) const {
  const std::optional<int> tag = modelled_.TagOf(link);
  return tag ? std::optional(static_cast<proto::Origin>(*tag)) : std::nullopt;
}

void ArmLinks::Make(Link link, proto::Origin origin, Time time) {
  modelled_.Touch(link, time, origin);
  changes_.made[origin].push_back({link, time});
  added_.push_back(link);
}

void ArmLinks::Drop(Link link) {
  removed_.push_back(link);
  if (OriginOf(link) == proto::recommended) just_dropped_.insert(link);
  if (modelled_.Erase(link)) {
    changes_.ended.push_back(link);
  } else {
    dropped_.insert(link);
    changes_.dropped.push_back(link);
  }
}

void ArmLinks::MakeOrganic(Link link) {
  const std::optional<proto::Origin> origin = OriginOf(link);
  (origin ? changes_.ended : added_).push_back(link);
  if (origin) modelled_.Erase(link);
  accelerated_ += origin == proto::recommended ? 1 : 0;
}

void ArmLinks::Replay(const Step& step) {
  for (size_t i = 0; i < step.made.size(); ++i) {
    if (i + 8 < step.made.size()) modelled_.Prefetch(step.made[i + 8].link);
    MakeOrganic(step.made[i].link);
  }
  if (dropped_.empty()) return;
  for (const Link link : step.renewed) {
    if (dropped_.erase(link) == 0) continue;
    changes_.restored.push_back(link);
    MakeOrganic(link);
  }
}

void ArmLinks::Lapse(const Step& step, Time end) {
  for (const Link link : step.lapsed) {
    (!dropped_.empty() && dropped_.erase(link) > 0 ? changes_.restored : removed_).push_back(link);
  }
  for (const Link link : modelled_.Lapse(end)) {
    changes_.ended.push_back(link);
    removed_.push_back(link);
  }
}

LinkChanges ArmLinks::Close(Batch& batch) {
  batch.added = std::exchange(added_, {});
  batch.removed = std::exchange(removed_, {});
  batch.CancelOut();
  just_dropped_.clear();
  return std::exchange(changes_, {});
}

void ArmLinks::Keep(State& state) {
  modelled_.Keep(state);
  std::vector<Link> dropped(dropped_.begin(), dropped_.end());
  state.Keep("dropped", dropped);
  if (state.restoring()) dropped_.insert(dropped.begin(), dropped.end());
  state.Keep("accelerated", accelerated_);
}

}  // namespace linkloop
