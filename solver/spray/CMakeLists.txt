emberjet_library(spray emberjet_flow hwy::hwy_contrib)
