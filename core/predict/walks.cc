// The predictors that sum over walks. They differ only in the weights that they give one engine.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "core/predict/catalogue.h"
#include "core/predict/walk/propagation.h"
#include "core/predict/walk/spectral_radius.h"
#include "core/status.h"

namespace linkloop {
namespace {

// Nearer the radius of convergence, a sum takes thousands of sweeps.
constexpr double kMostStrength = 0.99;

Walk::Weight Always(double value) {
  return [value](UserId) { return value; };
}

Walk::Weight Over(double value, const Graph& graph, Side side) {
  return [value, &graph, side](UserId user) {
    return value / static_cast<double>(graph.side(user, side).size());
  };
}

PredictorOption Share(const char* name, const char* help, const char* usual, double least,
                      double most) {
  return {.name = name, .help = help, .usual = usual, .least = least, .most = most};
}

WalkRule LocalPath(const Settings& settings) {
  const double beta = settings.Number("beta");
  const auto length = static_cast<uint32_t>(settings.Number("length"));
  return [=](const Graph&, SpectralRadius&) {
    return Walk{
        .start = Always(1 / beta), .gain = Always(beta), .worth = Always(1), .longest = length};
  };
}

WalkRule Katz(const Settings& settings) {
  return [=](const Graph& graph, SpectralRadius& spectrum) -> absl::StatusOr<Walk> {
    const double radius = spectrum.Of(graph, kOut);
    const double beta = settings.contains("beta")
                            ? settings.Number("beta")
                            : settings.Number("strength") / std::max(1.0, radius);
    if (beta * radius > kMostStrength * (1 + 1e-9)) {
      return Invalid(absl::StrFormat(
          "beta is %g, but the sum over walks diverges from 1 / spectral radius = 1 / %.4g = %.4g "
          "on; give a beta of at most %g times that, or give strength, which follows the radius",
          beta, radius, 1 / radius, kMostStrength));
    }
    return Walk{.start = Always(beta), .gain = Always(beta), .worth = Always(1)};
  };
}

// The analyser loses track of the functions in a Walk that has designated initialisers.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
WalkRule GlobalLhn(const Settings& settings) {
  return [phi = settings.Number("phi")](const Graph& graph, SpectralRadius& spectrum) {
    const double step = phi / std::max(1.0, spectrum.Of(graph, kEitherWay));
    return Walk{.start = Over(step, graph, kEitherWay),
                .gain = Always(step),
                .worth = Over(1, graph, kEitherWay),
                .side = kEitherWay};
  };
}

// (I + alpha (D - A))^-1 = Q sum_k (alpha A Q)^k, where Q = (I + alpha D)^-1.
WalkRule MatrixForest(const Settings& settings) {
  return [alpha = settings.Number("alpha")](const Graph& graph, SpectralRadius&) {
    const auto kept = [alpha, &graph](UserId user) {
      return 1 / (1 + alpha * graph.degrees(user).in);
    };
    const auto passed = [=](UserId user) { return alpha * kept(user); };
    return Walk{.start = passed, .gain = passed, .worth = kept};
  };
}

WalkRule PageRank(const Settings& settings) {
  const double restart = settings.Number("restart");
  const bool returns = settings.at("dead_ends") == "return";
  return [=](const Graph& graph, SpectralRadius&) {
    const Walk::Weight onward = Over(1 - restart, graph, kOut);
    return Walk{.start = onward,
                .gain = onward,
                .worth = Always(restart),
                .jump = 1 - restart,
                .jumps_back = returns};
  };
}

WalkRule Salsa(const Settings& settings) {
  return [restart = settings.Number("restart")](const Graph& graph, SpectralRadius&) {
    return Walk{.start = Over(restart, graph, kOut),
                .gain = Over(1 - restart, graph, kIn),
                .worth = Always(1),
                .gain_backwards = Over(1, graph, kOut)};
  };
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

constexpr const char* kRestartHelp = "the chance that a walk returns to the user at each step";

}  // namespace

PredictorKind LocalPathKind() {
  return WalkKind("local-path", "paths of two links, and beta times those of each link more",
                  {Share("beta", "the weight of one more link", "0.1", 1e-6, 1),
                   {.name = "length",
                    .help = "the most links in a path",
                    .usual = "3",
                    .least = 2,
                    .most = 10,
                    .whole = true}},
                  /*symmetric=*/true, "lower beta or length", LocalPath);
}

PredictorKind KatzKind() {
  return WalkKind("katz", "walks of any length, each weighted beta for every link",
                  {Share("strength", "beta times the spectral radius", "0.5", 1e-6, kMostStrength),
                   {.name = "beta",
                    .help = "a fixed beta, in place of strength",
                    .least = 1e-9,
                    .most = 1,
                    .replaces = "strength"}},
                  /*symmetric=*/true, "lower strength or beta", Katz);
}

PredictorKind GlobalLhnKind() {
  return WalkKind(
      "global-lhn", "undirected walks, over the degrees of both users",
      {Share("phi", "a link's weight times the spectral radius", "0.4", 1e-6, kMostStrength)},
      /*symmetric=*/true, "lower phi", GlobalLhn);
}

PredictorKind MatrixForestKind() {
  return WalkKind("matrix-forest", "the share of spanning forests that join the two users",
                  {Share("alpha", "the weight of a link", "0.001", 1e-9, 10)},
                  /*symmetric=*/true, "lower alpha", MatrixForest);
}

PredictorKind PageRankKind() {
  return WalkKind("pagerank", "PageRank personalised on the user",
                  {Share("restart", kRestartHelp, "0.4", 0.01, 0.999),
                   {.name = "dead_ends",
                    .help = "where a walk goes from a user without out-links",
                    .usual = "return",
                    .choices = {"return", "anyone"}}},
                  /*symmetric=*/false, "raise restart", PageRank);
}

PredictorKind SalsaKind() {
  return WalkKind("salsa", "the authority score of SALSA, personalised on the user",
                  {Share("restart", kRestartHelp, "0.99", 0.01, 0.999)},
                  /*symmetric=*/false, "raise restart", Salsa);
}

}  // namespace linkloop
