CREATE TABLE pairs ( -- rows=100000000
  user_id BIGINT NOT NULL, -- go=UserID
  item_id BIGINT NOT NULL  -- go=ItemID
);

CREATE TABLE users ( -- rows=1000000
  id        BIGINT NOT NULL,  -- go=UserID
  embedding FLOAT[4] NOT NULL -- not_null=element
);

CREATE TABLE items ( -- rows=100000
  id        BIGINT NOT NULL,   -- go=ItemID
  embedding FLOAT[4] NOT NULL, -- not_null=element
  listing   STRUCT(title VARCHAR, tags VARCHAR[]) NOT NULL -- not_null=title,tags,tags.element
);
