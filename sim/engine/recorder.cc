#include "sim/engine/recorder.h"

#include <string>
#include <utility>

#include "core/metrics/community_links.h"

namespace linkloop {
namespace {

void SetColumns(const Readings& readings, google::protobuf::Message& measures) {
  for (const auto& [name, value] : readings) {
    const auto* column = measures.GetDescriptor()->FindFieldByName(std::string(name));
    if (column->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_DOUBLE) {
      measures.GetReflection()->SetDouble(&measures, column, value);
    } else {
      measures.GetReflection()->SetUInt64(&measures, column, static_cast<uint64_t>(value));
    }
  }
}

}  // namespace

Recorder::Recorder(const Plan& plan, const Groups& groups, uint32_t cohort, Chance chance,
                   Network& network)
    : plan_(plan), groups_(groups), network_(network), exposures_(groups.count + 1) {
  const Draws treatment = chance.For(Purpose::kTreatment);
  for (const Subset subset : plan.subsets) {
    network.Add(subsets_.emplace_back([=](const Graph& graph, UserId user) {
      if (subset.kind == Subset::kCohort) return user < cohort;
      return IsTreated(treatment, graph, user, subset.treated) == (subset.kind == Subset::kTreated);
    }));
  }
  if (groups.count > 0) network.Add(mixing_.emplace(groups));
}

void Recorder::OpenRound(uint32_t length, const TextProfiles& text, Round& round) {
  shown_ = std::move(round.shown);
  entries_ += std::ssize(shown_);
  places_ += static_cast<int64_t>(round.audience * length);
  for (size_t i = 0; mixing_ && i < shown_.size(); ++i) ++exposures_[groups_.of[shown_[i].target]];

  const Lists lists = {shown_, round.audience, length};
  const Communities& communities = network_.communities();
  const bool intents = lists.audience > 0 && plan_.metrics.Any({"err_ia"});
  accuracy_.Open(lists, network_.graph(),
                 intents ? communities.labels() : std::span<const Label>());
  if (lists.audience == 0) return;
  MeasureLists(lists, {network_.graph(), communities.labels(), communities.count(), text},
               plan_.metrics, of_lists_);
}

// A round that ends in silence is counted once a later event shows that the log went on.
void Recorder::CountHits(const Step& step) {
  const Clock& clock = plan_.clock;
  const auto count_if_whole = [&] {
    if (CoversRound(step.last_event, ended_rounds_.end, clock.every)) whole_rounds_ = ended_rounds_;
  };
  count_if_whole();
  for (const auto& [link, time] : step.made) hits_ += accuracy_.Add(link) ? 1 : 0;
  if (!clock.has_round(step.index + 1)) return;
  ended_rounds_ = {entries_, hits_, clock.end(step.index)};
  count_if_whole();
}

void Recorder::Measure(const Step& step, const Round& round, const LinkChanges& changes,
                       const ArmLinks& links, proto::Record& record) {
  const Graph& graph = network_.graph();
  proto::Measures& measures = *record.mutable_measures();
  measures.set_recommended_links(links.modelled());
  measures.set_accelerated(links.accelerated());
  measures.set_dropped_links(links.dropped());
  measures.set_audience(round.audience);
  measures.set_served(round.served);
  measures.set_shown(plan_.clock.has_round(step.index) ? shown_.size() : 0);
  measures.set_accepted(changes.made[proto::recommended].size());
  measures.set_shortfall(round.budget ? *round.budget - measures.accepted() : 0);
  measures.set_reciprocated(changes.made[proto::reciprocated].size());
  measures.set_onward(changes.made[proto::onward].size());
  measures.set_mediated(changes.made[proto::mediated].size());

  if (round.fit) {
    measures.set_iterations(round.fit->iterations);
    measures.set_objective(round.fit->objective);
  }

  CountHits(step);
  accepted_ += std::ssize(changes.made[proto::recommended]);
  Readings readings = network_.Measure();
  SetRatio(readings, "recommended_share", static_cast<int64_t>(links.modelled()), graph.links());
  SetRatio(readings, "acceptance_rate", accepted_, entries_);
  SetRatio(readings, "hit_rate", whole_rounds_.hits, whole_rounds_.entries);
  SetRatio(readings, "fill_rate", entries_, places_);
  readings.merge(std::exchange(of_lists_, {}));
  if (plan_.clock.has_round(step.index + 1) && step.index < plan_.clock.log_steps)
    accuracy_.Measure(readings);
  if (plan_.metrics.Any({"icgc"})) {
    const Communities& communities = network_.communities();
    MeasureCommunityLinks(graph, communities.labels(), communities.count(), readings);
  }
  if (mixing_) mixing_->Measure(graph, readings);
  SetColumns(readings, measures);

  for (const DegreeGini& subset : subsets_) {
    readings.clear();
    subset.Measure(graph, readings);
    SetColumns(readings, *record.add_subset());
  }
  for (uint32_t group = 0; mixing_ && group < groups_.count; ++group) {
    readings.clear();
    mixing_->MeasureGroup(graph, group, readings);
    SetRatio(readings, "exposure_share", exposures_[group], entries_);
    SetColumns(readings, *record.add_group());
  }
}

void Recorder::Keep(State& state, bool with_lists) {
  if (with_lists) {
    state.Keep("shown", shown_);
    accuracy_.Keep(state, shown_);
  }
  for (int64_t* count : {&entries_, &places_, &accepted_, &hits_}) state.Keep("count", *count);
  state.Keep("ended_rounds", ended_rounds_);
  state.Keep("whole_rounds", whole_rounds_);
  state.Keep("exposures", exposures_);
}

}  // namespace linkloop
