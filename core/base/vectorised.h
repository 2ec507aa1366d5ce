#pragma once

namespace understudy {

#if defined(__x86_64__) && defined(__GNUC__)
/// Whether vectorised() uses AVX2. Only a test has reason to clear it.
inline bool usesAvx2 = (__builtin_cpu_init(), __builtin_cpu_supports("avx2") != 0);

template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto withAvx2(const Work& work) {
    return work();
}

/// Calls `work`, with all that it calls inlined, in the widest instructions that the processor has.
template <class Work>
auto vectorised(const Work& work) {
    return usesAvx2 ? withAvx2(work) : work();
}
#else
inline bool usesAvx2 = false;

template <class Work>
[[gnu::flatten]] auto vectorised(const Work& work) {
    return work();
}
#endif

} // namespace understudy
