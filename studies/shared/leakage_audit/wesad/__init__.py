"""Readers for WESAD (Schmidt et al. 2018, doi:10.1145/3242969.3242985). Its pickles are never opened."""
