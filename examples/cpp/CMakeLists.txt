cmake_minimum_required(VERSION 3.25)
project(both_jobs LANGUAGES CXX)

find_package(auricle 0.2 REQUIRED)
add_executable(both_jobs main.cpp)
target_link_libraries(both_jobs PRIVATE auricle::workflow)
