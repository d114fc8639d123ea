# gnuplot -c plot.gp TRACE > FILE.svg: plots what pacing-bench --trace wrote, but for the mode "off".
set terminal svg size 860,560 font "sans,13" background "white" noenhanced
set multiplot layout 2,1
set border 3
set tics nomirror
set grid ytics
set lmargin 9
set rmargin 26
set yrange [0:*]
colors = "#999999 #E69F00 #009E73 #0072B2 #CC79A7"
width(mode) = mode == 4 ? 3.5 : 1.5

set key at screen 1,0.95 reverse Left
set ylabel "latency (ms)"
plot for [mode = 1:5] ARG1 index mode using 0:1 with lines lc rgb word(colors, mode) lw width(mode) title columnhead(1)

unset key
set xlabel "frame"
set ylabel "frame time (ms)"
plot for [mode = 1:5] ARG1 index mode using 0:2 with lines lc rgb word(colors, mode) lw width(mode) title columnhead(1)
