module game

go 1.26

require lib v0.0.0

replace lib => ./lib
