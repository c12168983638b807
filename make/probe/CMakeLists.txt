# Configures only if the installed compilers and libraries are enough to build Bora.
cmake_minimum_required(VERSION 3.25)
project(bora_probe LANGUAGES C CXX)
include(../options.cmake)
include(../compilers.cmake)
include(../packages.cmake)
