package dask

import (
	"bufio"
	"encoding/json"
	"io"
	"sync"
)

// message is what the shim exchanges with a client or a worker: a line of JSON, and then its buffers.
// An answer has the ID of its question. shim.py and worker.py show which fields each op uses.
type message struct {
	ID    string `json:"id"`
	Op    string `json:"op,omitempty"`
	Error string `json:"error,omitempty"`

	Version string   `json:"version,omitempty"`
	Address string   `json:"address,omitempty"`
	Timeout float64  `json:"timeout,omitempty"`
	Count   int      `json:"count,omitempty"`
	Names   []string `json:"names,omitempty"`
	Worker  *Worker  `json:"worker,omitempty"`
	Workers []Worker `json:"workers,omitempty"`

	// Call names a query's calls, and Index one of them. Last ends its answers, or the pieces of what it sends.
	Call    string `json:"call,omitempty"`
	Index   int    `json:"index"`
	Serials []int  `json:"serials,omitempty"`
	Last    bool   `json:"last,omitempty"`
	Lost    bool   `json:"lost,omitempty"`
	// Slot counts from 1. Unless there is a buffer, it holds Length bytes.
	Slot   int `json:"slot,omitempty"`
	Length int `json:"length,omitempty"`

	Credentials credentials `json:"credentials,omitzero"`

	Sizes   []int `json:"sizes,omitempty"`
	buffers [][]byte
}

func readMessage(r *bufio.Reader) (m message, err error) {
	line, err := r.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &m)
	}
	for i := 0; i < len(m.Sizes) && err == nil; i++ {
		m.buffers = append(m.buffers, make([]byte, max(m.Sizes[i], 0)))
		_, err = io.ReadFull(r, m.buffers[i])
	}
	return m, err
}

// sender writes whole messages, from any goroutine.
type sender struct {
	mu sync.Mutex
	to io.Writer
}

func (s *sender) send(m message) error {
	for _, buffer := range m.buffers {
		m.Sizes = append(m.Sizes, len(buffer))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err := json.NewEncoder(s.to).Encode(m)
	for i := 0; i < len(m.buffers) && err == nil; i++ {
		_, err = s.to.Write(m.buffers[i])
	}
	return err
}
