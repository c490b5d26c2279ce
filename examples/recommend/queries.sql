-- name: BestPairs :many
-- The model's features are how alike the two embeddings are, and how far apart.
SELECT p.user_id, p.item_id, i.listing,
  predict($model, array_inner_product(u.embedding, i.embedding), array_distance(u.embedding, i.embedding)) AS score
FROM pairs p JOIN users u ON u.id = p.user_id JOIN items i ON i.id = p.item_id
ORDER BY score DESC, p.user_id, p.item_id LIMIT $count;
