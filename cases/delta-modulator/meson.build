kernels = files('original.cu', 'wide_stores.cu', 'packed.cu', 'floor.cu', 'experiments.cu')
library_sources = files('optimized.cu', 'framed.cu', 'entry.cpp')
rebuilds = {
  'launch_oldest_ptx': ['-gencode=arch=compute_75,code=compute_75'],
  'launch_fast_math': [gpu_code, '--use_fast_math'],
}
