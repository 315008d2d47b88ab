kernels = files('original.cu', 'unrolled.cu', 'two_passes.cu')
library_sources = files(
  'early_start.cu',
  'optimized.cu',
  'library/dispatch.cu',
  'library/entry.cpp',
)
exercises = 2
