SELECT (ARRAY[1, 2, 3, 4])[2:3]::text, (ARRAY[1, 2, 3])[:2]::text, (ARRAY[1, 2, 3])[2:]::text, (ARRAY[1, 2])[0:9]::text, (ARRAY[1, 2])[3:1]::text, (ARRAY[1])[NULL:1]::text
SELECT (ARRAY[[1, 2], [3, 4]])[2:2][1:2]::text, (ARRAY[[1, 2], [3, 4]])[1:2][1]::text, (ARRAY[[1, 2], [3, 4]])[:][3:]::text, (ARRAY[1, 2])[1:2][1:1]::text
SELECT array_append(ARRAY[1], 2)::text, array_append(NULL::int[], 2)::text, array_append(ARRAY[1], NULL)::text, array_append(ARRAY[1], 2.5)::text, array_append('{a}', 'b')::text
SELECT array_prepend('a', ARRAY['b'])::text, array_cat(ARRAY[1], '{2,3}')::text, array_cat(NULL, ARRAY[1])::text
SELECT array_position(ARRAY[5, NULL, 5], 5), array_position(ARRAY[5, NULL, 5], 5, 2), array_position(ARRAY[5, NULL], NULL), array_position(ARRAY[5], 6), array_positions(ARRAY['a', 'b', 'a'], 'a')::text
SELECT array_remove(ARRAY[1, NULL, 1, 2], 1)::text, array_remove(ARRAY[1, NULL], NULL)::text, array_replace(ARRAY[1, NULL], NULL, 0)::text, array_remove(NULL::int[], 1)::text
SELECT array_remove(ARRAY[interval '1 day', '2 days'], '24 hours')::text
SELECT array_position(ARRAY[[1]], 1) -- in other words
SELECT array_append(1, 2) -- in other words
SELECT array_upper(ARRAY[[1, 2, 3]], 2), array_lower(ARRAY[7], 1), array_lower('{}'::int[], 1), array_ndims(ARRAY[[1]]), array_ndims('{}'::int[])
SELECT * FROM generate_subscripts(ARRAY[[1, 2, 3], [4, 5, 6]], 1) a, generate_subscripts(ARRAY[[1, 2, 3], [4, 5, 6]], 2, true)
SELECT generate_subscripts('{}'::int[], 1)
SELECT * FROM unnest(ARRAY['c', 'a']) WITH ORDINALITY
SELECT k, u.* FROM generate_series(1, 3) k, unnest(ARRAY[k, k * 2], ARRAY['x'], NULL::int[]) WITH ORDINALITY u(a, b, c, n)
SELECT k, g.* FROM generate_series(0, 2) k LEFT JOIN generate_series(1, k) WITH ORDINALITY g ON true
SELECT key, ordinality FROM jsonb_each('{"a": 1, "b": 2}') WITH ORDINALITY
SELECT ('{a\,b}'::text[])[1], '{\NULL, NULL ,a b }'::text[]::text, '{\ a\  ,\}\\}'::text[]::text, length((ARRAY[chr(160) || 'a']::text::text[])[1])
