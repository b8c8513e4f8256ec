-- Requests are counted in memory.
DROP TABLE request_counts;
