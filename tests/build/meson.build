test(
  'bars and hashes',
  python,
  args: ['-B', files('test_build_tools.py')],
  env: {'CASEBOOK_BUILD': meson.project_build_root(), 'NVCC': ' '.join(nvcc.cmd_array())},
  depends: casebook,
  suite: 'host',
  timeout: 120,
)

recorded_bars = executable(
  'recorded-bars-host-test',
  'recorded_bars_test.cpp',
  dependencies: [testing, harness, catalog],
  kwargs: test_program,
)
foreach gpu : ['h100', 'h200']
  test(
    'bars on the recorded ' + gpu,
    recorded_bars,
    env: {'RECORD': meson.project_source_root() / f'docs/records/@gpu@.json'},
    suite: 'host',
  )
endforeach

test(
  'public headers',
  python,
  args: ['-B', files('test_public_headers.py')],
  env: {'NVCC': ' '.join(nvcc.cmd_array())},
  suite: 'host',
)
test('summary', python, args: ['-B', files('test_summary.py')], suite: 'host')
test('build requirements', python, args: ['-B', files('test_backend.py')], suite: 'host')
