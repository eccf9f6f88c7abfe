# For `athletic train ars --env HalfCheetah-v5`. The gait repeats, so a candidate need not run all 1,000 steps.
episodes: 7000
horizon: 300
top: 8
judge_every: 380
judged: 5
