"""Simulate stochastic multi-armed bandits. See docs/python.md."""

from .arms.base import Arm
from .arms.bounded import Bernoulli, Beta, Binomial, Finite, TruncatedExponential, Uniform
from .arms.casino import Casino, flatten
from .arms.groups import EvenlySpaced, OneBest, RandomBernoulli, RandomGaussian, RandomMeans
from .arms.sampler import Sampler
from .arms.unbounded import Exponential, Gaussian, Poisson
from .bounds import complexity
from .divergences import kl
from .errors import InputError, SlowCodeWarning
from .experiment import Experiment
from .fields import Number
from .importing import read_arms
from .notation import parse_arms, parse_policies
from .policies.base import IndexPolicy, Policy, Skip, promises
from .policies.bayesian import BayesUCB, Thompson
from .policies.choosing import argmax, draw_from
from .policies.kl import DMED, IMED, KLUCB, KLUCBPlus
from .policies.naive import (
    EpsilonDecreasing,
    EpsilonGreedy,
    ExploreThenCommit,
    Greedy,
    Oracle,
    Random,
)
from .policies.ucb import MOSS, UCB, UCBV, SuccessiveElimination, UCBTuned
from .policies.weighted import Exp3, GradientBandit, Softmax
from .results import Result
from .simulating import Results, play, simulate
from .staged import against_best_lever
from .sweep import Sweep, sweep
