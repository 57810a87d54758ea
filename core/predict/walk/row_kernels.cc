#include "core/predict/walk/row_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/predict/walk/row_kernels.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A pass takes two vectors of each row, and a row may need several passes.
using Floats = hn::CappedTag<float, kRowLanes / 2>;
using Vector = hn::Vec<Floats>;

// All that arrives at a state, in the two vectors from lane `offset`. Moves `inflow` past it.
HWY_INLINE void Gather(const RowGraph& graph, uint32_t state, const Row* rows, size_t offset,
                       const Inflow*& inflow, float unit, Vector& low, Vector& high) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  const Adjacency::List others = graph.previous[state];
  low = high = hn::Zero(d);
  Vector other_low = low;
  Vector other_high = low;
  size_t i = 0;
  for (; i + 2 <= others.size(); i += 2) {
    const float* const one = rows[others[i]].data() + offset;
    const float* const two = rows[others[i + 1]].data() + offset;
    low = hn::Add(low, hn::Load(d, one));
    high = hn::Add(high, hn::Load(d, one + lanes));
    other_low = hn::Add(other_low, hn::Load(d, two));
    other_high = hn::Add(other_high, hn::Load(d, two + lanes));
  }
  // Always taken, to spare a branch that cannot be predicted. The last row is empty.
  const float* const odd = rows[i < others.size() ? others[i] : graph.previous.lists()].data();
  low = hn::Add(hn::Add(low, hn::Load(d, odd + offset)), other_low);
  high = hn::Add(hn::Add(high, hn::Load(d, odd + offset + lanes)), other_high);
  if (HWY_LIKELY(inflow->state > state)) return;
  Row first{};
  for (; inflow->state <= state; ++inflow) {
    if (inflow->state == state) first[inflow->lane] = unit;
  }
  low = hn::Add(low, hn::Load(d, first.data() + offset));
  high = hn::Add(high, hn::Load(d, first.data() + offset + lanes));
}

void SweepRows(const RowGraph& graph, const Inflow* inflows, float unit, const Row* from, Row* to,
               Rise& rise) {
  const Floats d;
  for (size_t offset = 0; offset < kRowLanes; offset += 2 * hn::Lanes(d)) {
    const Inflow* inflow = inflows;
    Vector low_rise = hn::Zero(d);
    Vector high_rise = low_rise;
    Vector jumped = low_rise;
    Vector lost = low_rise;
    const auto store = [&](Vector value, float* place, Vector& sum) HWY_ATTR {
      const auto kept = hn::Gt(value, hn::Set(d, 1e-25F));  // Denormals are slow.
      lost = hn::Or(lost, hn::IfThenZeroElse(kept, value));
      value = hn::IfThenElseZero(kept, value);
      const Vector old = hn::Load(d, place);
      sum = hn::Add(sum, hn::Sub(value, old));
      jumped = hn::Max(jumped, hn::NegMulAdd(old, hn::Set(d, 1.001F), value));
      hn::Store(value, d, place);
    };
    for (const uint32_t state : graph.passing) {
      Vector low;
      Vector high;
      Gather(graph, state, from, offset, inflow, unit, low, high);
      const Vector gain = hn::Set(d, graph.gain[state]);
      store(hn::Mul(low, gain), to[state].data() + offset, low_rise);
      store(hn::Mul(high, gain), to[state].data() + offset + hn::Lanes(d), high_rise);
    }
    hn::Store(low_rise, d, rise.sum.data() + offset);
    hn::Store(high_rise, d, rise.sum.data() + offset + hn::Lanes(d));
    rise.any_jumped |= !hn::AllTrue(d, hn::Eq(jumped, hn::Zero(d)));
    rise.any_lost |= !hn::AllTrue(d, hn::Eq(lost, hn::Zero(d)));
  }
}

void ScoreRows(const RowGraph& graph, const Inflow* inflows, float unit, const Row* rows,
               const Row& jumps, Row* scores, Row* peaks) {
  const Floats d;
  const uint32_t states = graph.previous.lists();
  for (size_t offset = 0; offset < kRowLanes; offset += 2 * hn::Lanes(d)) {
    const Inflow* inflow = inflows;
    Row* peak = peaks;
    for (uint32_t first = graph.first_scored; first < states; first += kRowBlock, ++peak) {
      Vector low_peak = hn::Zero(d);
      Vector high_peak = low_peak;
      for (uint32_t state = first; state < std::min(first + kRowBlock, states); ++state) {
        const auto store = [&](Vector sum, size_t lane, Vector& most) HWY_ATTR {
          const Vector shared = hn::Mul(hn::Load(d, &jumps[lane]), hn::Set(d, graph.shared[state]));
          const Vector score = hn::Add(hn::Mul(sum, hn::Set(d, graph.worth[state])), shared);
          hn::Store(score, d, &scores[state][lane]);
          most = hn::Max(most, score);
        };
        Vector low;
        Vector high;
        Gather(graph, state, rows, offset, inflow, unit, low, high);
        store(low, offset, low_peak);
        store(high, offset + hn::Lanes(d), high_peak);
      }
      hn::Store(low_peak, d, peak->data() + offset);
      hn::Store(high_peak, d, peak->data() + offset + hn::Lanes(d));
    }
  }
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(SweepRows);
HWY_EXPORT(ScoreRows);

Rise SweepRows(const RowGraph& graph, std::span<const Inflow> inflows, float unit,
               std::span<const Row> from, std::span<Row> to) {
  Rise rise;
  HWY_DYNAMIC_DISPATCH(SweepRows)(graph, inflows.data(), unit, from.data(), to.data(), rise);
  return rise;
}

void ScoreRows(const RowGraph& graph, std::span<const Inflow> inflows, float unit,
               std::span<const Row> rows, const Row& jumps, std::span<Row> scores,
               std::span<Row> block_peaks) {
  HWY_DYNAMIC_DISPATCH(ScoreRows)
  (graph, inflows.data(), unit, rows.data(), jumps, scores.data(), block_peaks.data());
}

}  // namespace linkloop
#endif  // HWY_ONCE
