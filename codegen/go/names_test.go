package gogen

import "testing"

func TestSingular(t *testing.T) {
	for plural, want := range map[string]string{
		"Events": "Event", "OrderCategories": "OrderCategory", "Addresses": "Address", "Statuses": "Status", "Matches": "Match",
		"Address": "Address", "Status": "Status", "TimeSeries": "TimeSeries", "DeviceOs": "DeviceOs", "Person": "Person",
	} {
		if got := singular(plural); got != want {
			t.Errorf("%s became %s", plural, got)
		}
	}
}
