foreach(level 44 65 87)
  bench_scheme(mldsa${level} small fast prepared)
endforeach()
