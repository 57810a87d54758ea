#include "core/predict/walk/spectral_radius.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>

#include "core/graph/adjacency.h"
#include "core/sort.h"

namespace linkloop {
namespace {

constexpr size_t kMostSteps = 3000;
constexpr size_t kCheapProducts =
    30'000'000;  // Passes over links, within which there may be more steps.
constexpr size_t kCheapLinks = 20'000;
constexpr double kFreshShare = 0.01;  // Of the start, lest it lack a direction that has overtaken.

// The strongly connected parts of two users or more, by Tarjan's method.
class PartFinder {
 public:
  PartFinder(const Graph& graph, Side side) : graph_(graph), side_(side), low_(graph.users()) {}

  Adjacency Find() && {
    for (UserId root = 0; root < graph_.users(); ++root) {
      if (low_[root] == 0 && !graph_.side(root, Reversed(side_)).empty()) Enter(root);
      while (!path_.empty()) Step();
    }
    return std::move(parts_);
  }

 private:
  static constexpr uint32_t kDone = std::numeric_limits<uint32_t>::max();

  struct Visit {
    UserId user;
    uint32_t height;
    Users left;
  };

  void Enter(UserId user) {
    open_.push_back(user);
    low_[user] = static_cast<uint32_t>(open_.size());
    path_.push_back({user, low_[user], graph_.side(user, side_)});
  }

  void Step() {
    Visit& visit = path_.back();
    for (; !visit.left.empty(); visit.left = visit.left.subspan(1)) {
      const UserId other = visit.left.front();
      if (low_[other] == 0) return Enter(other);
      low_[visit.user] = std::min(low_[visit.user], low_[other]);
    }
    if (low_[visit.user] == visit.height) {
      const Users part = Users(open_).subspan(visit.height - 1);
      for (const UserId user : part) {
        low_[user] = kDone;
        if (part.size() > 1) parts_.Add(user);
      }
      if (part.size() > 1) parts_.EndList();
      open_.resize(visit.height - 1);
    }
    path_.pop_back();
  }

  const Graph& graph_;
  Side side_;
  std::vector<uint32_t> low_;  // By user: the least height in `open_` that they reach, from 1.
  std::vector<UserId> open_;
  std::vector<Visit> path_;
  Adjacency parts_;
};

double Norm(std::span<const double> vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  return std::sqrt(squares);
}

// Turns `vector` into the eigenvector. Stops early once the radius is known to be below `rival`.
double PowerMethod(const Adjacency& links, double residual, double rival,
                   std::vector<double>& vector) {
  std::vector<double> product(vector.size());
  double radius = 0;
  for (size_t step = 0; step < std::max(kMostSteps, kCheapProducts / links.entries()); ++step) {
    const double scale = 1 / Norm(vector);
    for (double& value : vector) value *= scale;
    radius = 0;
    bool below_rival = true;  // By the bound of Collatz and Wielandt.
    for (uint32_t row = 0; row < links.lists(); ++row) {
      double sum = 0;
      for (const uint32_t column : links[row]) sum += vector[column];
      product[row] = sum;
      radius += sum * vector[row];
      below_rival = below_rival && sum <= rival * vector[row];
    }
    double squares = 0;
    for (size_t row = 0; row < vector.size(); ++row) {
      squares += std::pow(product[row] - radius * vector[row], 2);
      vector[row] = product[row] + radius / 4 * vector[row] + 1e-150;  // Never a denormal.
    }
    if (below_rival) return std::min(radius, rival);
    if (std::sqrt(squares) <= residual * radius) break;
  }
  return radius;
}

}  // namespace

double SpectralRadius::Of(const Graph& graph, Side side) {
  const Adjacency parts = PartFinder(graph, side).Find();
  std::vector<uint32_t> order(parts.lists());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](uint32_t part) { return parts[part].size(); });
  vector_.resize(graph.users());
  std::vector<uint32_t> place(graph.users());  // Within the part in hand, from 1.
  double radius = 0;
  for (const uint32_t part : order) {
    std::vector<UserId> users(parts[part].begin(), parts[part].end());
    if (static_cast<double>(users.size() - 1) <= radius) break;
    // Users of like degree are put together, so that the lengths of loops are predictable.
    std::vector<uint64_t> keys;
    keys.reserve(users.size());
    for (const UserId user : users) keys.push_back(graph.side(user, side).size() << 32 | user);
    Sort(keys);
    for (uint32_t i = 0; i < users.size(); ++i)
      place[users[i] = static_cast<UserId>(keys[i])] = i + 1;
    Adjacency links;
    std::vector<double> vector;
    for (const UserId user : users) {
      for (const UserId other : graph.side(user, side)) {
        if (place[other] > 0) links.Add(place[other] - 1);
      }
      links.EndList();
      vector.push_back(static_cast<double>(links[links.lists() - 1].size()));
    }
    const double fresh = kFreshShare / Norm(vector);
    for (size_t i = 0; i < users.size(); ++i) vector[i] = fresh * vector[i] + vector_[users[i]];

    // In a symmetric matrix the radius errs by the square of the residual.
    const bool symmetric = side == kEitherWay;
    const double residual = links.entries() < kCheapLinks ? 1e-10 : symmetric ? 3e-4 : 1e-7;
    radius = std::max(radius, PowerMethod(links, residual, radius, vector));
    const double scale = 1 / Norm(vector);
    for (size_t i = 0; i < users.size(); ++i) {
      vector_[users[i]] = scale * vector[i];
      place[users[i]] = 0;
    }
  }
  return radius;
}

}  // namespace linkloop
