#include "sim/input/generator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "core/draws.h"
#include "core/status.h"
#include "sim/places.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

constexpr Time kStart = 1'704'067'200 * kSecond;  // 1 January 2024.
constexpr uint32_t kSlots = 4096;                 // The rate is constant within each.
constexpr int kBursts = 6;

// How an event outside a burst finds its target. The rest pick among everyone.
constexpr double kRepeats = 0.2;
constexpr double kClosures = 0.25;
constexpr double kWithinCommunity = 0.47;

// Draws one after another.
class Dice {
 public:
  explicit Dice(uint64_t seed) : draws_(Chance{.seed = seed}.For(Purpose::kGenerator)) {}

  double Uniform() { return draws_.Uniform(count_++); }
  uint32_t Below(uint32_t bound) { return draws_.Below(bound, count_++); }
  double Pareto(double shape, double cap) { return std::min(cap, std::pow(Uniform(), -1 / shape)); }

  // From 0 to bound - 1, with probability falling about as 1 / (n + 1).
  uint32_t Zipf(uint32_t bound) {
    return std::min(bound, static_cast<uint32_t>(std::pow(bound + 1.0, Uniform()))) - 1;
  }

 private:
  Draws draws_;
  uint64_t count_ = 0;
};

// Picks among those added so far, in proportion to their weights.
class Urn {
 public:
  void Add(UserId user, double weight) {
    users_.push_back(user);
    sums_.push_back(weight + (sums_.empty() ? 0 : sums_.back()));
  }

  UserId Pick(Dice& dice) const {
    return users_[std::ranges::lower_bound(sums_, dice.Uniform() * sums_.back()) - sums_.begin()];
  }

 private:
  std::vector<UserId> users_;
  std::vector<double> sums_;
};

class Population {
 public:
  Population(uint32_t users, uint32_t communities) : users_(users), popular_in_(communities) {}

  uint32_t size() const { return static_cast<uint32_t>(people_.size()); }
  uint32_t community(UserId user) const { return people_[user].community; }
  UserId PickActive(Dice& dice) const { return active_.Pick(dice); }
  UserId PickPopular(Dice& dice) const { return popular_.Pick(dice); }

  UserId Arrive(Dice& dice) {
    const UserId user = size();
    people_.push_back({.community = dice.Zipf(popular_in_.size())});
    const double activity = dice.Pareto(1.3, std::sqrt(users_));
    const double popularity = dice.Pareto(1.05, users_ / 4.0) * std::sqrt(activity);
    active_.Add(user, activity);
    popular_.Add(user, popularity);
    popular_in_[community(user)].Add(user, popularity);
    return user;
  }

  // May come up with the source.
  UserId PickTarget(UserId source, Dice& dice) const {
    const double way = dice.Uniform();
    std::optional<UserId> target;
    if (way < kRepeats + kClosures) target = PickContact(source, dice);
    if (target && way >= kRepeats) target = PickContact(*target, dice);
    if (target) return *target;
    const bool within = way < kRepeats + kClosures + kWithinCommunity;
    return (within ? popular_in_[community(source)] : popular_).Pick(dice);
  }

  void Remember(Link link) {
    Person& person = people_[link.source];
    person.recent[person.events++ % person.recent.size()] = link.target;
  }

 private:
  struct Person {
    uint32_t community = 0;
    uint32_t events = 0;
    std::array<UserId, 6> recent{};
  };

  std::optional<UserId> PickContact(UserId user, Dice& dice) const {
    const Person& person = people_[user];
    if (person.events == 0) return std::nullopt;
    return person.recent[dice.Below(std::min<uint32_t>(person.events, person.recent.size()))];
  }

  uint32_t users_;
  std::vector<Person> people_;
  Urn active_;
  Urn popular_;
  std::vector<Urn> popular_in_;  // By community.
};

// The rate of events in one slot of time.
struct Slot {
  double rate = 0;
  double burst_rate = 0;  // The part of it that comes from the latest burst.
  int burst = 0;
};

std::vector<Slot> PlanSlots(Duration duration, Dice& dice) {
  std::vector<Slot> slots(kSlots);
  const double days_a_slot = static_cast<double>(duration) / static_cast<double>(kDay) / kSlots;
  const double swing = days_a_slot < 0.25 ? 0.6 : 0;
  for (uint32_t i = 0; i < kSlots; ++i) {
    slots[i].rate = 1 - swing * std::cos(2 * std::numbers::pi * days_a_slot * i);
  }
  for (int burst = 0; burst < kBursts; ++burst) {
    double rate = 4 * dice.Pareto(1.5, 6);
    const uint32_t start = (burst + 1) * (kSlots / (kBursts + 1)) + dice.Below(kSlots / 10);
    for (uint32_t i = start; i < kSlots && rate > 0.01; ++i) {
      slots[i] = {slots[i].rate + rate, rate, burst};
      rate *= 0.96;
    }
  }
  return slots;
}

// A made-up word for each number.
void AppendWord(uint64_t number, std::string& text) {
  constexpr absl::string_view kConsonants = "bdfgklmnprstvz";
  constexpr absl::string_view kVowels = "aeiou";
  for (number += kConsonants.size() * kVowels.size(); number > 0; number /= kVowels.size()) {
    text += kConsonants[number % kConsonants.size()];
    number /= kConsonants.size();
    text += kVowels[number % kVowels.size()];
  }
}

// A few words that everyone uses, a few of the topic's own, and one of its hashtags.
void Compose(uint64_t topic, Dice& dice, std::string& text) {
  constexpr uint32_t kCommonWords = 300;
  constexpr uint32_t kTopicWords = 60;
  const uint64_t first_of_topic = kCommonWords + topic * kTopicWords;
  text.clear();
  for (uint32_t words = 2 + dice.Below(4); words > 0; --words) {
    const bool common = dice.Uniform() < 0.5;
    AppendWord(common ? dice.Zipf(kCommonWords) : first_of_topic + dice.Zipf(kTopicWords), text);
    text += ' ';
  }
  text += '#';
  AppendWord(first_of_topic + dice.Zipf(5), text);
}

absl::string_view PickType(Dice& dice) {
  const double draw = dice.Uniform();
  return draw < 0.6 ? "retweet" : draw < 0.82 ? "mention" : draw < 0.95 ? "reply" : "quote";
}

}  // namespace

absl::Status CheckGenerator(const proto::Generator& options) {
  LINKLOOP_TRY(CheckOptions(*proto::Generator::descriptor(), options));
  if (options.users() > options.events() + 1) {
    return Invalid(Named(options, "users"), " is ", options.users(), "; it must be from 2 to ",
                   options.events() + 1, ", so that everyone has an event");
  }
  const std::string name = Named(options, "duration");
  LINKLOOP_ASSIGN(const Duration duration, ParseDuration(name, options.duration()));
  if (duration < kSecond || duration > 100 * kYear) {
    return Invalid(name, " is ", options.duration(), "; it must be from 1s to 100 years");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint32_t>> Generate(
    const proto::Generator& options, absl::FunctionRef<absl::Status(const GeneratedEvent&)> emit) {
  LINKLOOP_TRY(CheckGenerator(options));
  const Duration duration = *ParseDuration("", options.duration());
  const auto events = static_cast<double>(options.events());
  const uint32_t users =
      options.has_users() ? options.users() : std::max(2U, options.events() / 10);
  const auto communities = options.has_communities()
                               ? options.communities()
                               : static_cast<uint32_t>(std::cbrt(users + 0.5));
  Dice dice(options.seed());
  const std::vector<Slot> slots = PlanSlots(duration, dice);
  double total_rate = 0;
  for (const Slot& slot : slots) total_rate += slot.rate;

  Population population(users, communities);
  population.Arrive(dice);
  std::array<std::optional<UserId>, kBursts> in_the_news;
  GeneratedEvent event;
  size_t slot = 0;
  double rate_before = 0;
  for (uint64_t i = 0; i < options.events(); ++i) {
    const double mass = (static_cast<double>(i) + dice.Uniform()) / events * total_rate;
    while (slot + 1 < kSlots && rate_before + slots[slot].rate < mass) {
      rate_before += slots[slot++].rate;
    }
    const double elapsed =
        (static_cast<double>(slot) + (mass - rate_before) / slots[slot].rate) / kSlots;
    event.time =
        kStart + static_cast<Time>(elapsed * static_cast<double>(duration)) / kSecond * kSecond;

    // Newcomers thin out as the log goes on, and each is the source of their first event.
    const double due = 1 + (users - 1) * std::pow(static_cast<double>(i + 1) / events, 0.7);
    const bool arrives = population.size() < users && population.size() < due;
    auto& [source, target] = event.link;
    source = arrives ? population.Arrive(dice) : population.PickActive(dice);
    const bool in_burst = dice.Uniform() * slots[slot].rate < 0.5 * slots[slot].burst_rate;
    if (in_burst) {
      std::optional<UserId>& account = in_the_news[slots[slot].burst];
      if (!account) account = population.PickPopular(dice);
      target = *account;
    } else {
      target = population.PickTarget(source, dice);
    }
    while (target == source) target = dice.Below(population.size());
    population.Remember(event.link);
    event.type = PickType(dice);
    Compose(in_burst ? communities + slots[slot].burst : population.community(source), dice,
            event.text);
    LINKLOOP_TRY(emit(event));
  }
  std::vector<uint32_t> community_of(population.size());
  for (UserId user = 0; user < population.size(); ++user)
    community_of[user] = population.community(user);
  return community_of;
}

}  // namespace linkloop
