# What every_path.py times. {n} is the size, and then ten times that. {out} is an unused path. {bag} is a recording of
# {n} seconds of a gently moving pendulum, and {table} has {n} comparisons. A Python case times only what follows ---.
# `params` is the text of a file that the command gets with --params.
- {feature: "--help", command: "--help"}
- {feature: "launch pendulum, tvlqr", launch: "pendulum"}
- {feature: "launch pendulum, mpc", launch: "pendulum controller:=mpc"}
- {feature: "launch pendulum, sac", launch: "pendulum controller:=sac robot:=pendubot"}
- {feature: "launch pendulum, dqn", launch: "pendulum controller:=dqn"}
- {feature: "launch pendulum, mcpilco", launch: "pendulum controller:=mcpilco"}
- {feature: "launch quadruped, mpc", launch: "quadruped"}
- {feature: "launch quadruped, ars", launch: "quadruped controller:=ars"}
- {feature: "launch quadruped, pi-ars", launch: "quadruped controller:=pi-ars terrain:=stones"}
- {feature: "launch quadruped, navigation", launch: "quadruped controller:=pi-ars terrain:=navigation"}
- {feature: "launch quadruped, sac", launch: "quadruped controller:=sac"}
- {feature: "launch quadruped, model-based", launch: "quadruped controller:=model-based"}
- {feature: "launch biped", launch: "biped"}

- feature: swing-up, tvlqr
  command: pendulum run --robot pendubot --start 0.3,-0.2,0,0 --out {out}
- feature: swing-up, tvlqr
  size: [6, s]
  python: |
    from double_pendulum_control.benchmark.episode import run_episode
    from double_pendulum_control.config import configure
    ---
    run_episode(configure(dict(robot="pendubot")), seconds={n})
- feature: swing-up, tvlqr
  size: [2, s]
  nodes: pendulum robot:=pendubot duration:={n}
- feature: swing-up, mpc
  command: pendulum run --controller mpc --start 1,2,0,0 --out {out}
- feature: swing-up, mpc
  size: [2, s]
  nodes: pendulum controller:=mpc duration:={n}
- {feature: "robustness, sac", command: "pendulum robustness --robot pendubot --controller sac --out {out}"}
- feature: train sac, pendulum
  size: [6000, steps]
  command: pendulum train sac --robot pendubot --steps {n} --seed 77 --out {out}
  params: "training: {polish: {generations: 1}}"
- feature: train dqn, pendulum
  size: [6000, steps]
  command: pendulum train dqn --robot pendubot --steps {n} --seed 77 --out {out}
  params: "training: {polish: {generations: 1}}"
- feature: train mcpilco, pendulum
  size: [5, steps of search]
  command: pendulum train mcpilco --robot pendubot --seed 77 --out {out}
  params: |
    training:
      trials: 1
      search: {crowds: 2, finalists: 1, crowd: {steps: {n}}, heat: {steps: {n}}, polish: {steps: {n}}}
- {feature: "score a recording", size: [15, s], command: "pendulum score {bag}"}
- {feature: "identify", size: [15, s], command: "pendulum identify {bag} --out {out}.yaml"}
- {feature: "bag info", size: [15, s], command: "bag info {bag}"}
- {feature: "bag to CSV", size: [15, s], command: "bag export {bag} --out {out}.csv"}
- feature: bag to arrays
  size: [15, s]
  python: |
    from pathlib import Path
    from athletic.recording.dataset import read_dataset
    ---
    read_dataset(Path("{bag}"))

- feature: trot, mpc
  size: [20, s]
  command: quadruped run --terrain slope --speed 0.7 --seed 77 --duration {n} --out {out}
- feature: trot, mpc
  size: [20, s]
  python: |
    from quadruped_locomotion.model import load_quadruped
    from quadruped_locomotion.settings import load_settings
    from quadruped_locomotion.simulation import Simulation
    ---
    simulation = Simulation(load_quadruped(load_settings("go2")), seed=77)
    simulation.controller.set_velocity(0.7, 0, 0.2, hold={n})
    simulation.advance({n})
- {feature: "stand, mpc", size: [2, s], nodes: "quadruped duration:={n}"}
- {feature: "evaluate ars", size: [10, episodes], command: "quadruped evaluate --policy ars --episodes {n} --seed 77"}
- {feature: "train ars, Go2", size: [50, episodes], command: "quadruped train ars --episodes {n} --seed 77 --out {out}"}
- feature: evaluate pi-ars
  size: [4, episodes]
  command: quadruped evaluate --task piles --policy pi-ars --episodes {n} --seed 77
- feature: evaluate navigation
  size: [2, episodes]
  command: quadruped evaluate --task navigation --policy pi-ars --episodes {n} --seed 77
- {feature: "train sac, Go2", size: [600, steps], command: "quadruped train sac --steps {n} --seed 77 --out {out}"}
- feature: train model-based, Go2
  size: [5, s]
  command: quadruped train model-based --seconds {n} --seed 77 --out {out}
- feature: train pi-ars, stones
  size: [20, episodes]
  command: quadruped train pi-ars --episodes {n} --seed 77 --out {out}
  params: "training: {judged: 2, batch: 5}"
- {feature: "train sac, any task", size: [600, steps], command: "train sac --env Pendulum-v1 --steps {n} --out {out}"}
- {feature: "train dqn, any task", size: [1000, steps], command: "train dqn --env Acrobot-v1 --steps {n} --out {out}"}

- feature: solve a gait
  command: biped gait --speed 0.47 --clearance 0.08 --clearance-phase 0.55 --impact-velocity -0.5 --step-length 0.3
- {feature: "biped walk", size: [20, steps], command: "biped walk --gait {config}/biped/default-gait.json --steps {n}"}
- feature: biped walk
  size: [20, steps]
  python: |
    from biped_preference.config import configure
    from biped_preference.first_gait import first_gait
    from biped_preference.walking import walk
    ---
    walk(first_gait(configure()), {n}, configure())
- {feature: "biped walk", size: [2, s], nodes: "biped duration:={n}"}
- feature: tune the biped
  size: [5, comparisons]
  command: biped tune --operator simulated --seed 77 --blind 0 --comparisons {n} --study {out}.jsonl
- {feature: "fit a table", size: [50, comparisons], command: "tune fit {table} --space amber3m-paper"}
