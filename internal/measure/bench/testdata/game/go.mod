module game

go 1.26.0

require (
	github.com/jakecoffman/cp/v2 v2.4.0
	github.com/mlange-42/ark v0.8.1
	github.com/rs/zerolog v1.35.1
)

require (
	github.com/mattn/go-colorable v0.1.14 // indirect
	github.com/mattn/go-isatty v0.0.20 // indirect
	golang.org/x/sys v0.29.0 // indirect
)
