kernels = files('original.cu', 'shared_atomics.cu', 'evidence/experiments.cu')
library_sources = files(
  'optimized.cu',
  'library/many_bins.cu',
  'library/in_global.cu',
  'library/short_columns.cu',
  'library/dispatch.cu',
  'library/entry.cpp',
)
exercises = 2
