// Package web is checked and never run.
package web

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
)

type scores struct{ Best []int }

func (s *scores) ServeHTTP(w http.ResponseWriter, _ *http.Request) { json.NewEncoder(w).Encode(s) }

//hot:frame
func Serve(listener net.Listener) error {
	mux := http.NewServeMux()
	mux.Handle("/scores", new(scores))
	server := &http.Server{Handler: mux}
	go server.ServeTLS(listener, "cert.pem", "key.pem")
	defer server.Close()
	response, err := http.Get("https://" + listener.Addr().String() + "/scores")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return err
	}
	return server.Serve(listener)
}
