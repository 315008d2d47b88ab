kernels = files('original.cu', 'shared_atomics.cu', 'experiments.cu')
library_sources = files('optimized.cu', 'many_bins.cu', 'short_columns.cu', 'entry.cpp')
