package gpu

import (
	"errors"
	"sync"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
)

// ring is the pinned memory that copies go through. Pinning is slow, so it grows only when every
// block is busy, and keeps what it has.
type ring struct {
	device    cuda.Device
	account   *ledger.Account
	blockSize int
	idle      chan *pinnedBlock // oldest first; its capacity is the most blocks

	mu   sync.Mutex
	made int
}

type pinnedBlock struct {
	bytes []byte
	// copied follows the last copy from the block.
	copied cuda.Event
}

func newRing(device cuda.Device, account *ledger.Account, limit int64, readers int) *ring {
	size := max(min(limit/4, taskBytes), 4<<10)
	return &ring{device: device, account: account, blockSize: int(size), idle: make(chan *pinnedBlock, max(min(limit/size, int64(readers)+2), 1))}
}

// get returns a block that no copy is using. Blocks are never held while waiting for another.
func (r *ring) get() (*pinnedBlock, error) {
	var block *pinnedBlock
	select {
	case block = <-r.idle:
		if done, err := r.device.Done(block.copied); done && err == nil {
			return block, nil
		}
	default:
	}
	if fresh, err := r.grow(); fresh != nil || err != nil {
		r.put(block)
		return fresh, err
	}
	if block == nil {
		block = <-r.idle
	}
	if err := r.device.Wait(block.copied); err != nil {
		r.put(block)
		return nil, err
	}
	return block, nil
}

func (r *ring) put(block *pinnedBlock) {
	if block != nil {
		r.idle <- block
	}
}

// grow returns nil if the ring is as large as it can be.
func (r *ring) grow() (*pinnedBlock, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.made == cap(r.idle) {
		return nil, nil
	}
	block, err := r.pin()
	if err != nil && r.made > 0 {
		return nil, nil // fewer blocks are only slower
	}
	if err == nil {
		r.made++
	}
	return block, err
}

func (r *ring) pin() (block *pinnedBlock, err error) {
	if err := r.account.Take(int64(r.blockSize)); err != nil {
		return nil, err
	}
	block = &pinnedBlock{}
	if block.copied, err = r.device.NewEvent(); err == nil {
		block.bytes, err = r.device.AllocHost(r.blockSize)
	}
	if err != nil {
		r.account.Give(int64(r.blockSize))
		return nil, err
	}
	return block, nil
}

func (r *ring) close() (err error) {
	for range r.made {
		err = errors.Join(err, r.device.FreeHost((<-r.idle).bytes))
	}
	r.account.Close()
	return err
}
