[M2] (lifeleap)
#R B36/S23
#G 100
#N Glider
#O Richard K. Guy
#C A sample.
$$$....*$.....*$...***$
4 0 1 0 0
5 0 2 0 0
6 0 0 3 0
