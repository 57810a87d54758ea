#include "core/predict/factor/row_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/predict/factor/row_kernels.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Rows go four at a time, so that the vector is loaded once for them all.
template <size_t kRows, typename Tag>
HWY_INLINE size_t Combine(Tag d, ChosenRows chosen, size_t first, const float* weights, size_t at,
                          float* HWY_RESTRICT sum) {
  const auto row = [&](size_t i) { return chosen.matrix + chosen.rows[first + i] * chosen.width; };
  const auto weight = [&](size_t i) HWY_ATTR { return hn::Set(d, weights[first + i]); };
  const float* const r0 = row(0);
  const float* const r1 = row(1 % kRows);
  const float* const r2 = row(2 % kRows);
  const float* const r3 = row(3 % kRows);
  const auto w0 = weight(0);
  const auto w1 = weight(1 % kRows);
  const auto w2 = weight(2 % kRows);
  const auto w3 = weight(3 % kRows);
  for (; at + hn::Lanes(d) <= chosen.width; at += hn::Lanes(d)) {
    auto value = hn::MulAdd(w0, hn::LoadU(d, r0 + at), hn::LoadU(d, sum + at));
    if constexpr (kRows == 4) {
      value = hn::MulAdd(w1, hn::LoadU(d, r1 + at), value);
      value = hn::MulAdd(w2, hn::LoadU(d, r2 + at), value);
      value = hn::MulAdd(w3, hn::LoadU(d, r3 + at), value);
    }
    hn::StoreU(value, d, sum + at);
  }
  return at;
}

template <typename Tag>
HWY_INLINE size_t Dot(Tag d, ChosenRows chosen, size_t first, const float* vector, size_t at,
                      float* sums) {
  const auto row = [&](size_t i) {
    return chosen.matrix + chosen.rows[std::min(first + i, chosen.rows.size() - 1)] * chosen.width;
  };
  const float* const r0 = row(0);
  const float* const r1 = row(1);
  const float* const r2 = row(2);
  const float* const r3 = row(3);
  auto s0 = hn::Zero(d);
  auto s1 = s0;
  auto s2 = s0;
  auto s3 = s0;
  for (; at + hn::Lanes(d) <= chosen.width; at += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, vector + at);
    s0 = hn::MulAdd(value, hn::LoadU(d, r0 + at), s0);
    s1 = hn::MulAdd(value, hn::LoadU(d, r1 + at), s1);
    s2 = hn::MulAdd(value, hn::LoadU(d, r2 + at), s2);
    s3 = hn::MulAdd(value, hn::LoadU(d, r3 + at), s3);
  }
  sums[0] += hn::GetLane(hn::SumOfLanes(d, s0));
  sums[1] += hn::GetLane(hn::SumOfLanes(d, s1));
  sums[2] += hn::GetLane(hn::SumOfLanes(d, s2));
  sums[3] += hn::GetLane(hn::SumOfLanes(d, s3));
  return at;
}

// The widest vectors, and then narrower ones for the end of a row.
template <typename Pass>
HWY_INLINE void OverWidth(size_t width, Pass pass) {
  size_t at = pass(hn::ScalableTag<float>(), 0);
  if (at + 4 <= width) at = pass(hn::CappedTag<float, 4>(), at);
  if (at < width) pass(hn::CappedTag<float, 1>(), at);
}

void CombineRows(ChosenRows chosen, const float* weights, float* sum) {
  std::fill_n(sum, chosen.width, 0);
  size_t first = 0;
  for (; first + 4 <= chosen.rows.size(); first += 4) {
    OverWidth(chosen.width, [&](auto d, size_t at) HWY_ATTR {
      return Combine<4>(d, chosen, first, weights, at, sum);
    });
  }
  for (; first < chosen.rows.size(); ++first) {
    OverWidth(chosen.width, [&](auto d, size_t at) HWY_ATTR {
      return Combine<1>(d, chosen, first, weights, at, sum);
    });
  }
}

void DotRows(ChosenRows chosen, const float* vector, float* dots) {
  for (size_t first = 0; first < chosen.rows.size(); first += 4) {
    std::array<float, 4> sums{};
    OverWidth(chosen.width, [&](auto d, size_t at) HWY_ATTR {
      return Dot(d, chosen, first, vector, at, sums.data());
    });
    for (size_t i = 0; i < 4 && first + i < chosen.rows.size(); ++i) dots[first + i] = sums[i];
  }
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(CombineRows);
HWY_EXPORT(DotRows);

void CombineRows(ChosenRows chosen, const float* weights, float* sum) {
  HWY_DYNAMIC_DISPATCH(CombineRows)(chosen, weights, sum);
}

void DotRows(ChosenRows chosen, const float* vector, float* dots) {
  HWY_DYNAMIC_DISPATCH(DotRows)(chosen, vector, dots);
}

}  // namespace linkloop
#endif  // HWY_ONCE
