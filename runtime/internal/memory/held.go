package memory

// Held returns what all of the ledger's accounts hold, and its limit.
func (l *Ledger) Held() (used, limit int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used, l.Limit
}
