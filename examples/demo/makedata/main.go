// Command makedata writes sample orders and customers into a folder.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"
)

type order struct {
	ID         int64   `parquet:"id"`
	CustomerID int32   `parquet:"customer_id"`
	Day        int32   `parquet:"day,date,dict"`
	Region     string  `parquet:"region,dict"`
	Coupon     *string `parquet:"coupon,dict"`
	Amount     int64   `parquet:"amount,decimal(2:12)"`
}

type customer struct {
	ID   int32  `parquet:"id"`
	Name string `parquet:"name,plain"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: makedata FOLDER")
	}
	const firstDay = 19723 // 2024-01-01
	random := rand.New(rand.NewPCG(1, 2))
	regions, coupons := []string{"north", "south", "east", "west"}, []string{"SPRING", "WELCOME"}
	customers, orders := make([]customer, 10_000), make([]order, 1_000_000)
	for i := range customers {
		customers[i] = customer{int32(i), fmt.Sprintf("Customer %04d", i)}
	}
	for i := range orders {
		orders[i] = order{
			ID: int64(i), CustomerID: random.Int32N(int32(len(customers))), Day: firstDay + int32(i*366/len(orders)),
			Region: regions[random.IntN(len(regions))], Amount: 100 + random.Int64N(20_000),
		}
		if n := random.IntN(10); n < len(coupons) {
			orders[i].Coupon = &coupons[n]
		}
	}
	if err := errors.Join(write("orders", orders), write("customers", customers)); err != nil {
		log.Fatal(err)
	}
}

func write[T any](table string, rows []T) error {
	if err := os.MkdirAll(os.Args[1], 0o777); err != nil {
		return err
	}
	path := filepath.Join(os.Args[1], table+".parquet")
	return parquet.WriteFile(path, rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(100_000))
}
