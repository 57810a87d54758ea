// The candidates whose text is most like the user's, by the cosine of their tf-idf vectors,
// exactly.
//
// Each term lists its users. The rare terms go first, and the common ones, whose lists are long and
// whose weights are small, are not read once together they could lift nobody new into the list.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/predict/catalogue.h"
#include "core/predict/leaders.h"
#include "core/sparse_sums.h"
#include "core/text/profiles.h"

namespace linkloop {
namespace {

// Only speed hangs on these. Once one user in so many has a sum, and the terms that are left have
// no more than so many uses for each user, it is quickest to read them all and go through everyone.
constexpr size_t kSparseShare = 16;
constexpr size_t kUsesAUser = 16;

class Content final : public UserByUser {
 public:
  absl::Status Prepare(const Graph& /*graph*/, const Request& request) override {
    text_ = request.text;
    std::vector<bool> wanted(text_->terms());
    for (const UserId user : request.audience) {
      for (const auto [term, weight] : (*text_)[user]) wanted[term] = true;
    }
    const auto each_use = [&](auto visit) {
      for (UserId user = 0; user < text_->users(); ++user) {
        for (const auto [term, weight] : (*text_)[user]) {
          if (wanted[term]) visit(term, Weighted{user, weight});
        }
      }
    };
    ends_.assign(size_t{text_->terms()} + 2, 0);
    each_use([&](uint32_t term, Weighted) { ++ends_[term + 2]; });
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    uses_.resize(ends_.back());
    each_use([&](uint32_t term, Weighted use) { uses_[ends_[term + 1]++] = use; });
    return absl::OkStatus();
  }

  void Keep(State& /*state*/) override {}

 private:
  std::span<const Weighted> UsesOf(uint32_t term) const {
    return {uses_.data() + ends_[term], ends_[term + 1] - ends_[term]};
  }

  // The least partial sum from which the terms that are `left` could lift a candidate into the
  // list, or 0 if finishing those sums one by one would cost more than reading the terms.
  double Needed(const SparseSums<double>& sums, std::span<const Weighted> left,
                const Shortlist& list) const {
    thread_local Leaders leaders;
    leaders.Reset(list.length());
    for (const UserId other : sums.keys()) {
      if (sums[other] > leaders.floor() && list.Takes(other)) leaders.Add(sums[other]);
    }
    double squares = 0;
    size_t reading = 0;
    for (const auto [term, weight] : left) {
      squares += weight * weight;
      reading += UsesOf(term).size();
    }
    const double needed = leaders.floor() - std::sqrt(squares) - 1e-9;
    size_t finishing = 0;
    for (size_t i = 0; needed > 0 && finishing < reading && i < sums.keys().size(); ++i) {
      if (sums[sums.keys()[i]] >= needed) finishing += 8 + (*text_)[sums.keys()[i]].size();
    }
    return needed > 0 && finishing < reading ? needed : 0;
  }

  void OfferEveryone(SparseSums<double>& sums, std::span<const Weighted> left,
                     Shortlist& list) const {
    const auto add = [&](double* to) {
      for (const auto [term, own] : left) {
        for (const auto [other, weight] : UsesOf(term)) to[other] += own * weight;
      }
    };
    sums.DrainAll(text_->users(), add, [&](UserId other, double sum) { list.Offer(other, sum); });
  }

  void Offer(const Graph& graph, Shortlist& list) const override {
    thread_local SparseSums<double> sums;
    thread_local SparseSums<double> unread;
    thread_local std::vector<Weighted> terms;
    sums.Reserve(graph.users());
    unread.Reserve(text_->terms());
    const std::span<const Weighted> own = (*text_)[list.user()];
    terms.assign(own.begin(), own.end());
    std::ranges::sort(terms, {},
                      [&](Weighted one) { return std::pair(UsesOf(one.key).size(), one.key); });
    std::span<const Weighted> left = terms;
    size_t unread_uses = 0;
    for (const auto [term, weight] : terms) unread_uses += UsesOf(term).size();
    double needed = 0;
    for (size_t read = 0; !left.empty(); left = left.subspan(1)) {
      const std::span<const Weighted> uses = UsesOf(left.front().key);
      read += uses.size();
      if (read > 256 + 2 * sums.keys().size() && !list.probing()) {
        read = 0;
        needed = Needed(sums, left, list);
        if (needed > 0) break;
      }
      if (sums.keys().size() + uses.size() > text_->users() / kSparseShare &&
          unread_uses < kUsesAUser * text_->users())
        return OfferEveryone(sums, left, list);
      for (const auto [other, weight] : uses) sums.Add(other, left.front().weight * weight);
      unread_uses -= uses.size();
    }
    for (const auto [term, weight] : left) unread.Add(term, weight);
    sums.Drain([&](UserId other, double sum) {
      if (sum < needed) return;
      if (!left.empty()) {
        for (const auto [term, weight] : (*text_)[other]) sum += unread[term] * weight;
      }
      list.Offer(other, sum);
    });
    unread.Clear();
  }

  const TextProfiles* text_ = nullptr;
  std::vector<Weighted> uses_;  // The users of each term that the audience has, term after term.
  std::vector<size_t> ends_;
};

}  // namespace

PredictorKind ContentKind() {
  return {.name = "content",
          .help = "the cosine of the tf-idf vectors of what the two users have posted",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Content>(); },
          .symmetric = true,
          .needs_text = true};
}

}  // namespace linkloop
