TRUNCATE todo_tasklist RESTART IDENTITY CASCADE;
INSERT INTO todo_tasklist (name, slug, group_id) VALUES ('Release', 'release', 1), ('Leads', 'leads', 2);
INSERT INTO todo_task (title, task_list_id, created_by_id, created_date, due_date, completed, priority) VALUES
    ('Write the changelog', 1, 1, '2024-03-01', '2040-04-15', false, 1),
    ('Fix the login page', 1, 2, '2024-03-02', '2040-04-20', false, 2),
    ('Drop the old API', 1, 1, '2024-03-03', NULL, false, 3),
    ('Call the printers', 2, 3, '2024-03-04', NULL, false, 1);
INSERT INTO todo_comment (task_id, author_id, date, body) VALUES (2, 1, '2024-03-05 09:30Z', 'Only in Safari');
