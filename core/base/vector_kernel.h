#pragma once

// Marks a function that is compiled for each width of vector instructions, with all that it calls. The widest that the
// processor has is chosen when the program loads, which is before the thread sanitizer starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define UNDERSTUDY_VECTOR_KERNEL __attribute__((target_clones("avx2", "default"), flatten))
#else
#define UNDERSTUDY_VECTOR_KERNEL
#endif
