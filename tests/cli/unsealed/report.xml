<?xml version="1.0" encoding="utf-8"?>
<testsuites name="referee" tests="2" failures="2" errors="0" time="0.044">
  <testsuite name="g.toml" tests="2" failures="2" errors="0" time="0.044">
    <testcase classname="g.toml" name="a" time="0.029">
      <failure message="the claim is refuted: m = 1, A = [[0]]: 1 == 1" type="refuted">a: refuted  (0.03 s)
  for all m in 1..; A in psd(m)
  cond(A + eye(m)) &lt; 1
  m = 1, A = [[0]]: 1 == 1
  the sides are equal</failure>
    </testcase>
    <testcase classname="g.toml" name="b" time="0.015">
      <failure message="the claim is refuted: x = 0: 0 == 0" type="refuted">b: refuted  (0.02 s)
  for all x in real
  x &gt; 0
  x = 0: 0 == 0
  the sides are equal
  worst violation seen: x = -13: -13 &lt; 0</failure>
    </testcase>
  </testsuite>
</testsuites>
