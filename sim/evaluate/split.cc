#include "sim/evaluate/split.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/sort.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/features.h"
#include "sim/input/read_log.h"
#include "sim/input/user_table.h"
#include "sim/output/figures.h"
#include "sim/scenario/clock.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

// Links from files are events at one of two instants.
constexpr Time kTrainTime = 0;
constexpr Time kTestTime = 1;

absl::Status CheckSources(const proto::Listing& listing, const proto::Evaluation* evaluation) {
  const proto::Input& input = listing.input();
  const bool hides = evaluation != nullptr && evaluation->has_links();
  if ((listing.has_train() ? 1 : 0) + (!input.events().empty() ? 1 : 0) + (hides ? 1 : 0) != 1 ||
      (evaluation != nullptr && (evaluation->has_test() != listing.has_train() ||
                                 evaluation->has_split() != !input.events().empty() ||
                                 (evaluation->has_holdout() && !hides)))) {
    return Invalid(evaluation != nullptr
                       ? "give --train FILE --test FILE, or --events FILE --split TIME, or --links "
                         "FILE --holdout SHARE"
                       : "give either a graph with --train, or a log with --events");
  }
  if (input.events().empty() && (input.has_from() || input.has_until())) {
    return Invalid("--from and --until need times; give the log with --events");
  }
  return absl::OkStatus();
}

absl::StatusOr<Time> SplitTime(const proto::Evaluation& evaluation, const EventLog& log) {
  Time time = 0;
  if (const std::optional<double> share = ParseShare(evaluation.split())) {
    const auto count =
        static_cast<size_t>(std::min(*share, 1.0) * static_cast<double>(log.events.size()));
    time = count < log.events.size() ? log.events[count].time : kLatest;
  } else {
    LINKLOOP_ASSIGN(time, ParseBound(evaluation.listing().input(), "--split", evaluation.split()));
  }
  if (time > log.events.front().time && time <= log.events.back().time) return time;
  return Invalid("--split is ", Quoted(evaluation.split()),
                 "; it must leave events on both sides, ", "and the log runs from ",
                 FormatTime(log.events.front().time), " to ", FormatTime(log.events.back().time));
}

std::vector<Link> LinksOf(std::span<const Event> events, bool both_ways) {
  std::vector<uint64_t> keys;
  for (const Event& event : events) {
    const auto [source, target] = event.link;
    keys.push_back(uint64_t{source} << 32 | target);
    if (both_ways) keys.push_back(uint64_t{target} << 32 | source);
  }
  SortDistinct(keys);
  std::vector<Link> links;
  links.reserve(keys.size());
  for (const uint64_t key : keys) {
    links.push_back({static_cast<UserId>(key >> 32), static_cast<UserId>(key)});
  }
  return links;
}

bool ShareUsers(std::span<const Link> some, std::span<const Link> others, uint32_t users) {
  std::vector<bool> known(users);
  for (const Link link : some) known[link.source] = known[link.target] = true;
  return std::ranges::any_of(others,
                             [&](Link link) { return known[link.source] || known[link.target]; });
}

absl::StatusOr<std::vector<Word>> ReadText(const proto::Listing& listing, const EventLog& log,
                                           uint64_t& left_out) {
  LINKLOOP_ASSIGN(Posts posts, Posts::In(listing.input().language()));
  Texts texts;
  std::vector<Word> words;
  const UserTable table = {listing.text(), "", {"text", "fulltext", "tweet", "content"}};
  LINKLOOP_TRY(table.Read(UserIndex(log), [&](const UserRow& row) {
    const uint32_t post = row.user ? posts.Add(row.value, texts) : 0;
    for (const uint32_t term : texts.posts[post]) words.push_back({*row.user, term});
    left_out += row.user ? 0 : 1;
    return absl::OkStatus();
  }));
  TermOrder().Renumber(words, texts.term_hashes);
  if (words.empty()) return Invalid(listing.text(), " has no words; its rows must be user,text");
  return words;
}

// Those whom the file leaves out come last, in an order drawn at random.
absl::StatusOr<std::vector<uint32_t>> ReadTieOrder(const proto::Listing& listing,
                                                   const EventLog& log) {
  std::vector<std::pair<uint64_t, UserId>> order;
  order.reserve(log.ids.size());
  const Draws draws = Chance{listing.seed(), 0}.For(Purpose::kTies);
  for (UserId user = 0; user < log.ids.size(); ++user) {
    order.emplace_back(draws.Bits(log.hashes[user]) | uint64_t{1} << 63, user);
  }
  const UserTable table = {listing.tie_order(), "", {}};
  LINKLOOP_TRY(table.Read(UserIndex(log), [&](const UserRow& row) {
    if (row.user) order[*row.user].first = std::min(order[*row.user].first, row.line);
    return absl::OkStatus();
  }));
  std::ranges::sort(order);
  std::vector<uint32_t> places(order.size());
  for (uint32_t place = 0; place < order.size(); ++place) places[order[place].second] = place;
  return places;
}

}  // namespace

absl::StatusOr<Split> Split::Read(const proto::Listing& listing,
                                  const proto::Evaluation* evaluation, TextUse text) {
  LINKLOOP_TRY(CheckSources(listing, evaluation));
  const proto::Evaluation& options =
      evaluation != nullptr ? *evaluation : proto::Evaluation::default_instance();
  Split split;
  split.undirected_ = listing.undirected();
  const TextUse in_log =
      text == TextUse::kNone || listing.has_text() ? TextUse::kNone : TextUse::kIfThere;
  const bool timed = !listing.input().events().empty();
  Time time = timed ? kLatest + 1 : kTestTime;
  if (timed) {
    LINKLOOP_ASSIGN(split.log, ReadLog(listing.input(), in_log));
  } else {
    std::vector tables = {
        std::pair(options.has_links() ? options.links() : listing.train(), kTrainTime)};
    if (options.has_test()) tables.emplace_back(options.test(), kTestTime);
    LINKLOOP_ASSIGN(split.log, ReadLinks(listing.input(), tables, in_log));
  }
  LINKLOOP_TRY(ReadFeatures(listing.input(), Strangers::kAdd, split.log));
  if (listing.has_text() && text != TextUse::kNone) {
    LINKLOOP_ASSIGN(split.given_words_, ReadText(listing, split.log, split.strangers_texts_));
  }
  if (listing.has_tie_order()) {
    LINKLOOP_ASSIGN(split.tie_places, ReadTieOrder(listing, split.log));
  }
  if (options.has_split()) {
    LINKLOOP_ASSIGN(time, SplitTime(options, split.log));
    split.rule_ = ", from the events before " + FormatTime(time);
  }
  if (options.has_links()) {
    LINKLOOP_TRY(split.Hide(options.holdout(), {listing.seed(), 0}));
  } else {
    const std::vector<Event> events = std::move(split.log.events);
    const auto middle = std::ranges::lower_bound(events, time, {}, &Event::time);
    split.Take({events.begin(), middle}, {middle, events.end()});
  }
  if (split.train.empty()) return Invalid(listing.train(), " has no link between two users");
  if (evaluation != nullptr && split.test.empty()) {
    return Invalid("there is nothing to predict, since no test link is new to the training graph");
  }
  if (options.has_test() && !ShareUsers(split.train, split.test, split.log.ids.size())) {
    return Invalid(options.test(), " names no user of ", listing.train(),
                   "; ids are compared exactly");
  }
  if (split.text.terms() == 0 && text == TextUse::kNeeded) {
    return Invalid(kNoText, ", or give a table of user,text with --text");
  }
  return split;
}

void Split::Take(std::span<const Event> known, std::span<const Event> hidden) {
  train = LinksOf(known, undirected_);
  const std::vector<Link> later = LinksOf(hidden, undirected_);
  test.clear();
  std::ranges::set_difference(later, train, std::back_inserter(test));
  known_test_links_ = later.size() - test.size();
  text = {};
  std::vector<Word> words = log.WordsOf(known);
  TermOrder().Renumber(words, log.texts.term_hashes);
  text.Add(given_words_.empty() ? words : given_words_);
  text.Weigh(log.ids.size());
}

absl::Status Split::Hide(double share, Chance chance) {
  const Draws draws = chance.For(Purpose::kHoldout);
  const auto draw_of = [&](const Event& event) {
    uint64_t one = log.hashes[event.link.source];
    uint64_t other = log.hashes[event.link.target];
    if (undirected_ && other < one) std::swap(one, other);
    return draws.For(one).Bits(other);
  };
  std::vector<uint64_t> drawn;
  std::ranges::transform(log.events, std::back_inserter(drawn), draw_of);
  SortDistinct(drawn);
  const auto count = static_cast<size_t>(std::llround(share * static_cast<double>(drawn.size())));
  if (count == 0 || count == drawn.size()) {
    return Invalid("--holdout is ", share, ", which of ", Counted(drawn.size(), "link"), " hides ",
                   count == 0 ? "none" : "all");
  }
  std::vector<Event> events = log.events;
  const auto hidden = std::ranges::stable_partition(
      events, [&](const Event& event) { return draw_of(event) >= drawn[count]; });
  Take({events.begin(), hidden.begin()}, hidden);
  rule_ = ", drawn at random";
  return absl::OkStatus();
}

void Split::Build(std::span<const Link> more, TrackedGraph& graph) const {
  Batch batch = {.arrivals = log.hashes, .added = train, .removed = {}, .reoptimise = true};
  batch.added.insert(batch.added.end(), more.begin(), more.end());
  graph.Apply(std::move(batch));
}

std::vector<Fact> Split::Facts() const {
  std::vector<Fact> facts = {{"layout", log.summary.layout()},
                             {"users", Grouped(log.ids.size())},
                             {"training links", Grouped(train.size())}};
  absl::StrAppend(&facts.back().text, undirected_ ? " (each counted both ways)" : "", rule_);
  if (!test.empty()) facts.push_back({"test links", Grouped(test.size())});
  if (known_test_links_ > 0) {
    absl::StrAppend(&facts.back().text, ", without ", Grouped(known_test_links_),
                    " that are training links too");
  }
  for (const Fact& fact : InputFacts(log.summary)) {
    if (fact.label != "layout" && fact.label != "kept" && fact.label != "time")
      facts.push_back(fact);
  }
  uint64_t writers = 0;
  for (UserId user = 0; user < text.users(); ++user) writers += text[user].empty() ? 0 : 1;
  if (text.terms() > 0) facts.push_back({"text", "from " + Counted(writers, "user")});
  if (strangers_texts_ > 0)
    absl::StrAppend(&facts.back().text, "; ", Counted(strangers_texts_, "row"),
                    " about users outside the graph left out");
  return facts;
}

absl::StatusOr<Predictors> PredictorsOf(const proto::Listing& listing, bool has_text) {
  std::vector<std::string> names(listing.predictor().begin(), listing.predictor().end());
  for (const SharedKind& kind : PredictorKinds()) {
    const bool can_run = (has_text || !kind->needs_text) &&
                         (listing.input().has_features() || !kind->needs_features);
    if (listing.predictor().empty() && can_run) names.push_back(kind->name);
  }
  Predictors predictors;
  for (const std::string& name : names) {
    if (name == "none" && names.size() == 1) break;
    if (std::ranges::count(names, name) > 1) return Invalid(Quoted(name), " is named twice");
    LINKLOOP_ASSIGN(PredictorSpec spec, PredictorSpec::Parse(name));
    predictors.emplace_back(name, std::move(spec));
  }
  return predictors;
}

TextUse TextUseOf(const Predictors& predictors) {
  const auto needs_text = [](const auto& one) { return one.second.kind->needs_text; };
  return std::ranges::any_of(predictors, needs_text) ? TextUse::kNeeded : TextUse::kNone;
}

std::vector<std::filesystem::path> FilesOf(const Message& options) {
  std::vector<const Option*> fields;
  options.GetReflection()->ListFields(options, &fields);
  std::vector<std::filesystem::path> files;
  for (const Option* field : fields) {
    if (NamesFile(*field)) std::ranges::copy(ValuesOf(options, *field), std::back_inserter(files));
    if (field->cpp_type() != Option::CPPTYPE_MESSAGE) continue;
    std::ranges::copy(FilesOf(options.GetReflection()->GetMessage(options, field)),
                      std::back_inserter(files));
  }
  return files;
}

}  // namespace linkloop
